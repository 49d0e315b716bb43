package io.pgsoak.report;

import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An alert as users' programs see it.
 *
 * @param root the alert that this one follows from; null if it is a finding of its own
 */
public record AlertView(
        AlertName name,
        String subject,
        Cause cause,
        Severity severity,
        Instant firedAt,
        @Nullable Instant resolvedAt,
        String evidence,
        String advice,
        Alert.@Nullable Id root) {
    public static AlertView of(Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        return new AlertView(
                alert.name(),
                alert.subject(),
                diagnosis.cause(),
                diagnosis.severity(),
                alert.firedAt(),
                alert.resolvedAt(),
                diagnosis.evidence(),
                diagnosis.advice(),
                alert.root());
    }
}
