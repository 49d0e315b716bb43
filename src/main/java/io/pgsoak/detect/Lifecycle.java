package io.pgsoak.detect;

import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertChange;
import io.pgsoak.model.alert.Diagnosis;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Takes one detector's subjects through pending, firing and resolved. */
public final class Lifecycle {
    private final Detector detector;
    private final Detector.Timing timing;
    private final Map<String, Instant> pendingSince = new HashMap<>();
    private final Map<String, Instant> clearSince = new HashMap<>();
    private final Map<String, Alert> firing = new TreeMap<>();
    private Instant nextTurn = Instant.EPOCH;

    /** Begins with those of the given alerts that are this detector's and still fire. */
    public Lifecycle(Detector detector, Duration window, List<Alert> earlier) {
        this.detector = detector;
        this.timing = detector.timing(window);
        earlier.stream()
                .filter(alert -> alert.name() == detector.name() && alert.isFiring())
                .forEach(alert -> firing.put(alert.subject(), alert));
    }

    /** Asks the detector if it is its turn, and returns the alerts that fired, changed or resolved. */
    public List<AlertChange> advance(Scene scene) {
        Instant now = scene.now();
        if (now.isBefore(nextTurn)) {
            return List.of();
        }
        nextTurn = now.plus(timing.every());
        List<AlertChange> changed = new ArrayList<>();
        Set<String> judged = new HashSet<>();
        for (Finding finding : detector.judge(scene)) {
            judged.add(finding.subject());
            Diagnosis fault = finding.fault();
            Alert before = firing.get(finding.subject());
            (fault == null ? onClear(finding.subject(), now) : onFault(finding.subject(), fault, now))
                    .ifPresent(after -> changed.add(AlertChange.between(before, after, now)));
        }
        // A time of not knowing counts neither towards firing nor towards resolving.
        pendingSince.keySet().retainAll(judged);
        clearSince.keySet().retainAll(judged);
        return changed;
    }

    public Collection<Alert> firing() {
        return List.copyOf(firing.values());
    }

    private Optional<Alert> onFault(String subject, Diagnosis fault, Instant now) {
        clearSince.remove(subject);
        Alert before = firing.get(subject);
        if (before == null && !hasLasted(pendingSince, subject, now, timing.fireAfter())) {
            return Optional.empty();
        }
        if (before != null
                && before.diagnosis().severity().compareTo(fault.severity()) > 0
                && fault.cause() == before.diagnosis().cause()) {
            // A problem that eases stays a problem until it resolves, with the evidence that made it one.
            return Optional.empty();
        }
        Alert alert = before == null ? Alert.fired(detector.name(), subject, fault, now) : before.with(fault);
        firing.put(subject, alert);
        return alert.equals(before) ? Optional.empty() : Optional.of(alert);
    }

    private Optional<Alert> onClear(String subject, Instant now) {
        pendingSince.remove(subject);
        Alert alert = firing.get(subject);
        if (alert == null || !hasLasted(clearSince, subject, now, timing.resolveAfter())) {
            return Optional.empty();
        }
        firing.remove(subject);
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
