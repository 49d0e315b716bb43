package io.pgsoak.report;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Severity;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An alert as users' programs see it.
 *
 * @param beganAt when the fault began, as far as that can be told
 * @param root the alert that this one follows from; null if it is a finding of its own
 */
public record AlertView(
        AlertName name,
        String subject,
        Cause cause,
        Severity severity,
        Instant beganAt,
        Instant firedAt,
        @Nullable Instant resolvedAt,
        String evidence,
        String advice,
        Alert.@Nullable Id root) {
    /** A summary that was sealed without the beginning has the time of firing in its place. */
    public AlertView {
        beganAt = requireNonNullElse(beganAt, firedAt);
    }

    public String headline() {
        return name.headline(subject, cause);
    }

    /** All of a run's alerts, each directly under its finding. */
    public static List<AlertView> all(List<Alert> alerts) {
        Map<Alert.Id, Alert> byId = new HashMap<>();
        alerts.forEach(alert -> byId.put(alert.id(), alert));
        return alerts.stream()
                .map(alert -> of(alert.under(finding(alert, byId))))
                .toList();
    }

    /**
     * An alert that has resolved keeps its root, which may since have got a root of its own. One that fires keeps a
     * resolved root for a while, so that nobody is paged for it, but must not be hidden under that.
     */
    private static Alert.@Nullable Id finding(Alert alert, Map<Alert.Id, Alert> byId) {
        Alert top = alert;
        for (int depth = 0; depth < AlertName.values().length; depth++) {
            Alert root = byId.get(top.root());
            if (root == null || root.equals(alert) || (top.isFiring() && !root.isFiring())) {
                break;
            }
            top = root;
        }
        return top.equals(alert) ? null : top.id();
    }

    public static AlertView of(Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        return new AlertView(
                alert.name(),
                alert.subject(),
                diagnosis.cause(),
                diagnosis.severity(),
                alert.beganAt(),
                alert.firedAt(),
                alert.resolvedAt(),
                diagnosis.evidence(),
                diagnosis.advice(),
                alert.root());
    }
}
