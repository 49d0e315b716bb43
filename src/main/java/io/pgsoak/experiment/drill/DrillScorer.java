package io.pgsoak.experiment.drill;

import static java.util.Objects.requireNonNull;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the alerts of one drill, says when it has seen enough, and gives the score. Times count from when the load
 * began, and must not go back.
 */
final class DrillScorer {
    private static final int WINDOWS_TO_NAME = 3;
    private static final int WINDOWS_TO_RESOLVE = 4;
    private static final int WINDOWS_OF_A_CONTROL = 6;
    private static final int MAX_EXTRA_WINDOWS = 6;
    private static final int NAPTIMES = 3;
    private static final Duration MAX_NAPTIME = Duration.ofMinutes(1);

    /** How long a fault is kept after it was named, in which a diagnosis that does not last shows. */
    private static final Duration HOLD = Duration.ofSeconds(5);

    /** A moment, and the time that the detectors have from then. */
    private record Mark(Duration at, Duration allowed) {
        Duration deadline() {
            return at.plus(allowed);
        }
    }

    /** What is known of one firing. */
    private static final class Firing {
        private final Duration firedAt;
        private Alert alert;
        private @Nullable Duration resolvedAt;
        private @Nullable String wrong;
        private boolean ofFault;
        private boolean hasRoot;
        private boolean wasProblem;

        Firing(Duration firedAt, Alert alert) {
            this.firedAt = firedAt;
            this.alert = alert;
        }
    }

    private final @Nullable Expectation expected;
    private final Duration window;
    private final Map<Alert.Id, Firing> firings = new LinkedHashMap<>();
    private @Nullable Mark injected;
    private @Nullable Mark lifted;
    private @Nullable Duration namedAt;

    /** A control expects nothing. */
    DrillScorer(@Nullable Expectation expected, Duration window) {
        this.expected = expected;
        this.window = window;
    }

    /** The longest that a drill can take once its fault is injected. */
    static Duration longest(Duration window) {
        return window.multipliedBy(WINDOWS_TO_NAME + WINDOWS_TO_RESOLVE + 1 + 2 * MAX_EXTRA_WINDOWS)
                .plus(MAX_NAPTIME.multipliedBy(2 * NAPTIMES))
                .plus(HOLD);
    }

    /** Takes the server's {@code autovacuum_naptime} under the fault. */
    void injected(Duration at, Duration naptime) {
        injected = new Mark(at, allowance(WINDOWS_TO_NAME, naptime));
    }

    /** Takes the server's {@code autovacuum_naptime} without the fault. */
    void lifted(Duration at, Duration naptime) {
        lifted = new Mark(at, allowance(WINDOWS_TO_RESOLVE, naptime));
    }

    void heard(Duration at, AlertChange change) {
        Alert alert = change.alert();
        Firing firing = firings.computeIfAbsent(alert.id(), unused -> new Firing(at, alert));
        firing.alert = alert;
        firing.hasRoot |= alert.root() != null;
        if (change.kind() == AlertChange.Kind.RESOLVED) {
            firing.resolvedAt = at;
        } else if (change.isNews()) {
            evaluate(firing, at);
        }
    }

    /** Whether the fault has been named and held, or the time for that is up. A control's stays to the end. */
    boolean mayLift(Duration now) {
        if (expected == null) {
            return now.compareTo(window.multipliedBy(WINDOWS_OF_A_CONTROL)) >= 0;
        }
        return injected != null && now.compareTo(namedAt == null ? injected.deadline() : namedAt.plus(HOLD)) >= 0;
    }

    /** Whether the score is known: the alerts have resolved and stayed away for a window, or have not in time. */
    boolean isOver(Duration now) {
        if (lifted == null) {
            return false;
        }
        if (ofFault().findAny().isEmpty()) {
            return true;
        }
        Duration quietSince = quietSince(lifted);
        return now.compareTo(quietSince == null ? lifted.deadline() : quietSince.plus(window)) >= 0;
    }

    Score score() {
        Mark injection = requireNonNull(injected);
        Mark lift = requireNonNull(lifted);
        List<String> wrong = firings.values().stream()
                .map(firing -> firing.wrong)
                .filter(Objects::nonNull)
                .toList();
        Set<String> titles = new HashSet<>();
        List<String> repeated = ofFault()
                .map(firing -> firing.alert.title())
                .filter(title -> !titles.add(title))
                .distinct()
                .toList();
        List<String> failures = new ArrayList<>();
        if (expected != null && namedAt == null) {
            failures.add("not named within " + Format.duration(injection.allowed));
        }
        failures.addAll(wrong);
        ofFault()
                .filter(firing -> !resolvedInTime(firing, lift))
                .forEach(firing -> failures.add(
                        firing.alert.title() + " did not resolve within " + Format.duration(lift.allowed)));
        repeated.forEach(title -> failures.add(title + " fired more than once"));
        boolean outlasted =
                ofFault().anyMatch(firing -> firing.resolvedAt == null || firing.resolvedAt.compareTo(lift.at) >= 0);
        if (!outlasted && ofFault().findAny().isPresent()) {
            failures.add("its alerts resolved while the fault lasted");
        }
        Duration quietSince = outlasted ? quietSince(lift) : null;
        return new Score(
                failures.isEmpty(),
                failures,
                expected == null ? null : seconds(injection.at),
                expected == null ? null : seconds(lift.at),
                namedAt == null ? null : seconds(namedAt.minus(injection.at)),
                expected == null ? null : seconds(injection.allowed),
                quietSince == null ? null : seconds(quietSince.minus(lift.at)),
                wrong.size(),
                (int) ofFault().filter(firing -> !firing.hasRoot).count(),
                (int) firings.values().stream()
                        .filter(firing -> !firing.ofFault && !firing.wasProblem)
                        .count(),
                !repeated.isEmpty(),
                firings.values().stream().map(DrillScorer::seen).toList());
    }

    private void evaluate(Firing firing, Duration at) {
        Cause cause = firing.alert.diagnosis().cause();
        boolean problem = firing.alert.diagnosis().severity() == Severity.PROBLEM;
        String what = firing.alert.title() + " (" + cause.label() + ")";
        firing.wasProblem |= problem;
        if (expected == null || injected == null || at.compareTo(injected.at) < 0) {
            if (problem) {
                firing.wrong = what + " fired while all was well";
            }
            return;
        }
        firing.ofFault |= problem
                || expected.explains(cause)
                || (cause == Cause.UNKNOWN && expected.alerts().contains(firing.alert.name()));
        if (problem && cause != Cause.UNKNOWN && !expected.explains(cause) && firing.wrong == null) {
            firing.wrong = what + " has the wrong cause";
        }
        if (namedAt == null && expected.isMetBy(firing.alert) && at.compareTo(injected.deadline()) <= 0) {
            namedAt = at;
        }
    }

    private Duration allowance(int windows, Duration naptime) {
        boolean naptimes = expected != null && expected.waitsForNaptime();
        return window.multipliedBy((long) windows + (expected == null ? 0 : expected.extraWindows()))
                .plus(Collections.min(List.of(naptime, MAX_NAPTIME)).multipliedBy(naptimes ? NAPTIMES : 0));
    }

    private Stream<Firing> ofFault() {
        return firings.values().stream().filter(firing -> firing.ofFault);
    }

    /** Since when no alert of the fault has fired; null if one did not resolve in time, or has not yet. */
    private @Nullable Duration quietSince(Mark lift) {
        return ofFault().allMatch(firing -> resolvedInTime(firing, lift))
                ? Stream.concat(Stream.of(lift.at), ofFault().map(firing -> requireNonNull(firing.resolvedAt)))
                        .max(Comparator.naturalOrder())
                        .orElseThrow()
                : null;
    }

    private static boolean resolvedInTime(Firing firing, Mark lift) {
        return firing.resolvedAt != null && firing.resolvedAt.compareTo(lift.deadline()) <= 0;
    }

    private static Score.Seen seen(Firing firing) {
        Diagnosis last = firing.alert.diagnosis();
        return new Score.Seen(
                firing.alert.name(),
                firing.alert.subject(),
                last.cause(),
                last.severity(),
                seconds(firing.firedAt),
                firing.resolvedAt == null ? null : seconds(firing.resolvedAt),
                last.evidence(),
                last.advice());
    }

    private static Long seconds(Duration time) {
        return time.plusMillis(500).toSeconds();
    }
}
