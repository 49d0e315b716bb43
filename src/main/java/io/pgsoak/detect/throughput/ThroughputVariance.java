package io.pgsoak.detect.throughput;

import io.pgsoak.analysis.Falls;
import io.pgsoak.analysis.Period;
import io.pgsoak.analysis.Stats;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.throughput.cause.Contrast;
import io.pgsoak.detect.throughput.cause.ThroughputCauses;
import io.pgsoak.history.Course;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Throughput swings widely and keeps doing so, from second to second or in a slow sawtooth. */
public final class ThroughputVariance implements Detector {
    /** Once firing, the alert stays until the variation is below this share of its threshold. */
    private static final double CALM = 0.8;

    private static final Duration WARM_UP = Duration.ofSeconds(10);
    /** Backends report their counts about once a second, so one second's may fall into the next. */
    private static final int LUMP_SECONDS = 5;

    private static final int PARTS = 4;
    private static final int FEWEST_IN_A_PART = 5;
    /** A slow sawtooth is looked for in this many of the course's shortest stretches. */
    private static final int SAWTOOTH_BLOCKS = 32;

    private double sawtoothCheckedAt;
    private Optional<Finding> sawtooth = Optional.empty();

    @Override
    public AlertName name() {
        return AlertName.THROUGHPUT_VARIANCE;
    }

    @Override
    public List<Finding> judge(Scene scene) {
        long least = Math.max(40, (long) PARTS * FEWEST_IN_A_PART * scene.tick().seconds());
        Duration span = Duration.ofSeconds(Math.max(least, 2 * scene.window().toSeconds()));
        double[] rates =
                scene.isWatched() ? Stats.smoothed(scene.throughput(span), LUMP_SECONDS) : scene.evenedThroughput(span);
        if (!scene.covers(span.plus(WARM_UP))
                || rates.length < PARTS * 2
                || Stats.max(rates) == 0
                || scene.hadOutage(span)) {
            return List.of();
        }
        if (scene.isWatched() && Stats.mean(rates) < ThroughputStall.LEAST_WATCHED_TPS) {
            return scene.allClear(name());
        }
        double step = (double) span.toSeconds() / rates.length;
        // One stall or one step touches two parts at most, so it takes three restless parts to make a fault.
        double[] parts = new double[PARTS];
        Arrays.setAll(
                parts,
                part -> Stats.excessVariation(
                        Arrays.copyOfRange(rates, part * rates.length / PARTS, (part + 1) * rates.length / PARTS),
                        step));
        Arrays.sort(parts);
        double threshold = scene.thresholds().variation();
        if (parts[1] >= threshold) {
            return isOneStall(scene, span, rates) ? List.of() : restless(scene, span, rates, parts[1] >= 2 * threshold);
        }
        if (scene.course().seconds() > sawtoothCheckedAt && !scene.isScheduled()) {
            sawtoothCheckedAt = scene.course().seconds();
            sawtooth = sawtooth(scene);
        }
        return sawtooth.map(List::of).orElseGet(() -> parts[1] < CALM * threshold ? scene.allClear(name()) : List.of());
    }

    /** At a fixed rate, a stall and the making up of its backlog can touch three parts. It has its own alert. */
    private static boolean isOneStall(Scene scene, Duration span, double[] rates) {
        double stalled = ThroughputStall.STALLED_SHARE * Stats.mean(rates);
        long stalls = IntStream.range(0, rates.length)
                .filter(i -> rates[i] <= stalled && (i == 0 || rates[i - 1] > stalled))
                .count();
        return stalls == 1 && scene.alerts().hasFiredSince(AlertName.THROUGHPUT_STALL, scene.ago(span));
    }

    private List<Finding> restless(Scene scene, Duration span, double[] rates, boolean wild) {
        double mean = Stats.mean(rates);
        Instant from = scene.ago(span);
        double step = (double) span.toSeconds() / rates.length;
        LongPredicate low = second ->
                rates[(int) Math.min(rates.length - 1, (double) (second - from.getEpochSecond()) / step)] < mean;
        Explanation explanation = ThroughputCauses.explain(new Contrast(
                scene,
                scene.recent().stretch(from, scene.now(), low.negate()),
                scene.recent().stretch(from, scene.now(), low),
                from));
        if (scene.isWatched() && explanation.cause() == Cause.UNKNOWN) {
            // Load from elsewhere may vary of its own accord.
            return scene.allClear(name());
        }
        double stalled = (double) Arrays.stream(rates)
                        .filter(rate -> rate <= ThroughputStall.STALLED_SHARE * mean)
                        .count()
                / rates.length;
        OptionalDouble period = Period.of(rates);
        return List.of(explanation.of(
                Scene.WORKLOAD,
                wild ? Severity.PROBLEM : Severity.NOTICE,
                "Throughput varied by " + Words.percent(Stats.variation(rates)) + " over " + Words.duration(span)
                        + ", around a median of "
                        + Words.number(Stats.median(rates)) + " a second. At its worst it was "
                        + Words.number(Stats.min(rates))
                        + ", and it was stalled " + Words.percent(stalled) + " of the time."
                        + (period.isPresent()
                                ? " It repeats every " + Words.seconds(period.getAsDouble() * step) + "."
                                : "")));
    }

    /** A swing that takes longer than a part is told from a shift or a decay by its coming back, again and again. */
    private static Optional<Finding> sawtooth(Scene scene) {
        Course course = scene.course();
        double end = course.seconds();
        double grain = course.grain();
        int count = (int) Math.min(SAWTOOTH_BLOCKS, (end - Falls.warmUp(course, scene.window())) / grain);
        if (count < SAWTOOTH_BLOCKS / 2) {
            return Optional.empty();
        }
        double from = end - count * grain;
        double[] means = course.curve(Metric.THROUGHPUT_TPS.of()).blocks(from, end, count);
        // Blocks smooth the teeth, so they vary less than seconds would.
        Predicate<double[]> deep = blocks ->
                Stats.excessVariation(blocks, grain) >= 0.6 * scene.thresholds().variation();
        OptionalDouble period = deep.test(means) ? Period.of(means) : OptionalDouble.empty();
        if (period.isEmpty() || !deep.test(Arrays.copyOfRange(means, count - 2 * (int) period.getAsDouble(), count))) {
            return Optional.empty();
        }
        double mean = Stats.mean(means);
        Explanation explanation = ThroughputCauses.explain(new Contrast(
                scene,
                course.where(from, tps -> tps >= mean),
                course.where(from, tps -> tps < mean),
                scene.now().minusSeconds((long) (end - from))));
        if (scene.isWatched() && explanation.cause() == Cause.UNKNOWN) {
            return Optional.empty();
        }
        return Optional.of(explanation.of(
                Scene.WORKLOAD,
                Severity.NOTICE,
                "Throughput swings between " + Words.number(Stats.min(means)) + " and " + Words.number(Stats.max(means))
                        + " a second, and repeats every " + Words.seconds(period.getAsDouble() * grain)
                        + ". It varied by "
                        + Words.percent(Stats.variation(means)) + " over " + Words.seconds(end - from) + "."));
    }
}
