package io.pgsoak.detect;

import io.pgsoak.analysis.Stats;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Throughput swings widely, and keeps doing so. */
final class ThroughputVariance implements Detector {
    private static final double NOTICE_VARIATION = 0.3;
    private static final double PROBLEM_VARIATION = 0.6;

    /** Once firing, the alert stays until the variation is below this. */
    private static final double CALM_VARIATION = 0.25;

    private static final Duration WARM_UP = Duration.ofSeconds(10);
    private static final int PARTS = 4;

    @Override
    public AlertName name() {
        return AlertName.THROUGHPUT_VARIANCE;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.windowed(window);
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Duration span = Duration.ofSeconds(Math.max(40, 2 * scene.window().toSeconds()));
        double[] seconds = scene.throughput(span);
        if (!scene.covers(span.plus(WARM_UP)) || seconds.length < PARTS || Stats.max(seconds) == 0) {
            return List.of();
        }
        boolean watched = scene.config().load().onlyWatches();
        if (watched && Stats.mean(seconds) < Scene.LEAST_WATCHED_TPS) {
            return List.of(Finding.clear(Scene.WORKLOAD));
        }
        // One stall or one step touches two parts at most, so it takes three restless parts to make a fault.
        double variation = IntStream.range(0, PARTS)
                .mapToDouble(part -> Stats.excessVariation(Arrays.copyOfRange(
                        seconds, part * seconds.length / PARTS, (part + 1) * seconds.length / PARTS)))
                .sorted()
                .toArray()[1];
        if (variation < NOTICE_VARIATION) {
            return variation < CALM_VARIATION ? List.of(Finding.clear(Scene.WORKLOAD)) : List.of();
        }
        return List.of(new Finding(
                Scene.WORKLOAD,
                new Diagnosis(
                        // Load from elsewhere may vary of its own accord.
                        variation >= PROBLEM_VARIATION && !watched ? Severity.PROBLEM : Severity.NOTICE,
                        Cause.UNKNOWN,
                        "Throughput varied by " + Words.percent(Stats.variation(seconds)) + " over "
                                + Words.duration(span) + ": from " + Words.number(Stats.min(seconds)) + " to "
                                + Words.number(Stats.max(seconds)) + " a second, around a median of "
                                + Words.number(Stats.median(seconds)) + ".",
                        "See whether the dips line up with checkpoints, vacuums or other work on the host.")));
    }
}
