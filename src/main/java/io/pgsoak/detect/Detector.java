package io.pgsoak.detect;

import io.pgsoak.model.alert.AlertName;
import java.time.Duration;
import java.util.List;

/** Looks for one kind of fault. An instance serves one run. */
public interface Detector {
    AlertName name();

    Timing timing(Duration window);

    List<Finding> judge(Scene scene);

    /**
     * A detector's pace and hysteresis.
     *
     * @param every how often it is asked
     * @param fireAfter how long a fault must last before the alert fires
     * @param resolveAfter how long all must be well before the alert resolves
     */
    record Timing(Duration every, Duration fireAfter, Duration resolveAfter) {
        /** For faults that must show within seconds. */
        static Timing prompt(Duration resolveAfter) {
            return new Timing(Duration.ofSeconds(1), Duration.ZERO, resolveAfter);
        }

        /** For faults that are judged over a window. */
        static Timing windowed(Duration window) {
            return new Timing(
                    Duration.ofSeconds(Math.max(1, window.toSeconds() / 20)), window.dividedBy(4), window.dividedBy(2));
        }
    }

    static List<Detector> all() {
        return List.of(new TargetDown(), new ThroughputStall(), new ThroughputVariance(), new VacuumBehind());
    }
}
