package io.pgsoak.diagnosis.detect;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.pgsoak.config.Config;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.EngineInput;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Takes one detector's subjects through pending, firing and resolved. */
final class AlertStateMachine {
    /** An alert that fires again within this many times its wait for resolving has come back soon. */
    private static final int SOON = 6;

    private static final int MAX_BACKOFF_FACTOR = 16;

    /** What is remembered of a subject between its alerts. */
    private record Resolved(Instant at, int backoffFactor) {}

    private final Detector detector;
    private final Detector.Timing timing;
    private final Map<String, Instant> pendingSince = new HashMap<>();
    private final Map<String, Instant> changingSince = new HashMap<>();
    private final Map<String, Instant> clearSince = new HashMap<>();
    private final Map<String, Resolved> resolved = new HashMap<>();
    private final Map<String, Alert> firing = new TreeMap<>();
    private final Map<String, String> tables = new HashMap<>();
    private Instant nextTurn = Instant.EPOCH;

    /** Begins with those of the given alerts that are this detector's and still fire. */
    AlertStateMachine(Detector detector, Duration window, List<Alert> earlier) {
        this.detector = detector;
        this.timing = detector.timing(window);
        earlier.stream()
                .filter(alert -> alert.name() == detector.name() && alert.isFiring())
                .forEach(this::replace);
    }

    /** Asks the detector if it is its turn, and passes on the alerts that fired, changed or resolved. */
    void advance(DetectorContext context, Consumer<AlertChange> changes) {
        Instant now = context.now();
        if (now.isBefore(nextTurn)) {
            return;
        }
        nextTurn = now.plus(timing.every());
        List<Finding> findings = detector.evaluate(context);
        if (findings.isEmpty() && firing.isEmpty() && pendingSince.isEmpty()) {
            return;
        }
        Set<String> evaluated = new HashSet<>();
        for (Finding finding : findings) {
            String subject = finding.subject();
            evaluated.add(subject);
            Diagnosis fault = finding.fault();
            Alert before = firing.get(subject);
            // An alert keeps a cause that has been found, and with it what that is confined to.
            if (fault != null && (before == null || fault.cause() != Cause.UNKNOWN || !tables.containsKey(subject))) {
                tables.put(subject, finding.table());
            }
            boolean well = fault == null || context.config().alerts().isSilenced(detector.name(), subject);
            (well ? onClear(subject, now) : onFault(subject, requireNonNull(fault), context))
                    .ifPresent(after -> changes.accept(AlertChange.between(before, after, now)));
        }
        // A time of not knowing counts towards nothing.
        pendingSince.keySet().retainAll(evaluated);
        changingSince.keySet().retainAll(evaluated);
        clearSince.keySet().retainAll(evaluated);
        tables.keySet().retainAll(firing.keySet());
    }

    Optional<AlertChange> onInput(EngineInput input, RecentHistory recent, RunTrend trend, Config config) {
        return detector.onInput(input, recent, trend, config.target().schema())
                .filter(finding -> !config.alerts().isSilenced(detector.name(), finding.subject()))
                .flatMap(finding -> fire(finding.subject(), requireNonNull(finding.fault()), input.at()));
    }

    /** Fires at once, or renews the alert that fires on that subject. */
    private Optional<AlertChange> fire(String subject, Diagnosis fault, Instant now) {
        Alert before = firing.get(subject);
        if (before != null && fault.severity().compareTo(before.diagnosis().severity()) < 0) {
            return Optional.empty();
        }
        Diagnosis merged = before == null || fault.cause() != Cause.UNKNOWN
                ? fault
                : new Diagnosis(
                        fault.severity(),
                        before.diagnosis().cause(),
                        fault.evidence(),
                        before.diagnosis().advice());
        Alert alert = before == null ? Alert.fired(detector.name(), subject, fault, now) : before.with(merged);
        replace(alert);
        return Optional.of(AlertChange.between(before, alert, now));
    }

    Collection<Alert> firing() {
        return firing.values();
    }

    /** What the alert on a subject is confined to, as in {@link Finding#table}. */
    String tableOf(String subject) {
        return tables.getOrDefault(subject, "");
    }

    void replace(Alert alert) {
        firing.put(alert.subject(), alert);
    }

    private Optional<Alert> onFault(String subject, Diagnosis fault, DetectorContext context) {
        Instant now = context.now();
        Instant firstFound = pendingSince.getOrDefault(subject, now);
        clearSince.remove(subject);
        Alert before = firing.get(subject);
        if (before == null) {
            if (!hasLasted(pendingSince, subject, now, timing.fireAfter())) {
                return Optional.empty();
            }
            resolved.entrySet()
                    .removeIf(last -> !firing.containsKey(last.getKey())
                            && now.isAfter(last.getValue()
                                    .at
                                    .plus(timing.resolveAfter()
                                            .multipliedBy((long) SOON * last.getValue().backoffFactor))));
        } else if (!replaces(fault, before, now)) {
            return Optional.empty();
        }
        Alert alert = before == null
                ? Alert.fired(detector.name(), subject, fault, now).since(began(subject, firstFound, context))
                : before.with(fault);
        replace(alert);
        return alert.equals(before) ? Optional.empty() : Optional.of(alert);
    }

    /** No later than it was first found, and not within the subject's last alert. */
    private Instant began(String subject, Instant firstFound, DetectorContext context) {
        Instant began =
                Comparators.min(firstFound, detector.began(context, subject).orElse(firstFound));
        Resolved last = resolved.get(subject);
        return (last == null ? began : Comparators.max(began, last.at)).truncatedTo(ChronoUnit.SECONDS);
    }

    /** A worse or a better explained fault is taken at once. Any other change has to last, so that it does not flicker. */
    private boolean replaces(Diagnosis fault, Alert alert, Instant now) {
        Diagnosis standing = alert.diagnosis();
        int worse = fault.severity().compareTo(standing.severity());
        boolean sameCause = fault.cause() == standing.cause();
        boolean lostCause = !sameCause && fault.cause() == Cause.UNKNOWN;
        if (worse > 0 || (sameCause && worse == 0) || (!sameCause && standing.cause() == Cause.UNKNOWN)) {
            changingSince.remove(alert.subject());
            return true;
        }
        if (lostCause || (sameCause && !detector.canDowngrade())) {
            changingSince.remove(alert.subject());
            return false;
        }
        return hasLasted(
                changingSince, alert.subject(), now, timing.resolveAfter().multipliedBy(2));
    }

    private Optional<Alert> onClear(String subject, Instant now) {
        pendingSince.remove(subject);
        changingSince.remove(subject);
        Alert alert = firing.get(subject);
        Resolved last = resolved.get(subject);
        int backoffFactor =
                last == null || !timing.backsOff() ? 1 : Math.min(MAX_BACKOFF_FACTOR, 2 * last.backoffFactor);
        if (alert == null
                || !hasLasted(clearSince, subject, now, timing.resolveAfter().multipliedBy(backoffFactor))) {
            return Optional.empty();
        }
        firing.remove(subject);
        resolved.put(subject, new Resolved(now, backoffFactor));
        return Optional.of(alert.resolved(now));
    }

    private static boolean hasLasted(Map<String, Instant> since, String subject, Instant now, Duration needed) {
        boolean lasted =
                !since.computeIfAbsent(subject, unused -> now).plus(needed).isAfter(now);
        if (lasted) {
            since.remove(subject);
        }
        return lasted;
    }
}
