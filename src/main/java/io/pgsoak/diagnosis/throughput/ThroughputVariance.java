package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.SawtoothPeriod;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.diagnosis.stats.ThroughputDropFinder;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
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
public final class ThroughputVariance extends Detector {
    /** Once firing, the alert stays until the variation is below this share of its threshold. */
    private static final double RESOLVE_FACTOR = 0.8;

    private static final Duration WARM_UP = Duration.ofSeconds(10);
    /** Backends report their counts about once a second, so one second's may fall into the next. */
    private static final int SMOOTHING_SECONDS = 5;

    private static final int PARTS = 4;
    private static final int MIN_IN_A_PART = 5;
    /** A slow sawtooth is looked for in this many of the run trend's shortest intervals. */
    private static final int SAWTOOTH_BLOCKS = 32;

    private double sawtoothCheckedAt;
    private Optional<Finding> sawtooth = Optional.empty();

    public ThroughputVariance() {
        super(AlertName.THROUGHPUT_VARIANCE);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Duration span = span(context);
        double[] rates = context.isWatched()
                ? Stats.smoothed(context.throughput(span), SMOOTHING_SECONDS)
                : context.evenedThroughput(span);
        if (!context.covers(span.plus(WARM_UP))
                || rates.length < PARTS * 2
                || Stats.max(rates) == 0
                || context.hadOutage(span)) {
            return List.of();
        }
        if (context.isWatched() && Stats.mean(rates) < ThroughputStall.MIN_WATCHED_TPS) {
            return context.allClear(name());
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
        double threshold = context.thresholds().variation();
        if (parts[1] >= threshold) {
            return isOneStall(context, span, rates)
                    ? List.of()
                    : variation(context, span, rates, parts[1] >= 2 * threshold);
        }
        if (context.trend().seconds() > sawtoothCheckedAt && !context.isScheduled()) {
            sawtoothCheckedAt = context.trend().seconds();
            sawtooth = sawtooth(context);
        }
        return sawtooth.map(List::of)
                .orElseGet(() -> parts[1] < RESOLVE_FACTOR * threshold ? context.allClear(name()) : List.of());
    }

    /** At a fixed rate, a stall and the making up of its backlog can touch three parts. It has its own alert. */
    private static boolean isOneStall(DetectorContext context, Duration span, double[] rates) {
        double stalled = ThroughputStall.STALLED_SHARE * Stats.mean(rates);
        long stalls = IntStream.range(0, rates.length)
                .filter(i -> rates[i] <= stalled && (i == 0 || rates[i - 1] > stalled))
                .count();
        return stalls == 1 && context.alerts().hasFiredSince(AlertName.THROUGHPUT_STALL, context.ago(span));
    }

    private List<Finding> variation(DetectorContext context, Duration span, double[] rates, boolean wild) {
        double mean = Stats.mean(rates);
        Instant from = context.ago(span);
        double step = (double) span.toSeconds() / rates.length;
        LongPredicate low = second ->
                rates[(int) Math.min(rates.length - 1, (double) (second - from.getEpochSecond()) / step)] < mean;
        Explanation explanation = ThroughputCauses.explain(new SlowPeriodComparison(
                context,
                context.recent().interval(from, context.now(), low.negate()),
                context.recent().interval(from, context.now(), low),
                from));
        if (context.isWatched() && explanation.cause() == Cause.UNKNOWN) {
            // Load from elsewhere may vary of its own accord.
            return context.allClear(name());
        }
        double stalled = (double) Arrays.stream(rates)
                        .filter(rate -> rate <= ThroughputStall.STALLED_SHARE * mean)
                        .count()
                / rates.length;
        OptionalDouble period = SawtoothPeriod.of(rates);
        return List.of(explanation.of(
                DetectorContext.WORKLOAD,
                wild ? Severity.PROBLEM : Severity.NOTICE,
                "Throughput varied by " + Format.percent(Stats.variation(rates)) + " over " + Format.duration(span)
                        + ", around a median of "
                        + Format.number(Stats.median(rates)) + " a second. At its worst it was "
                        + Format.number(Stats.min(rates))
                        + ", and it was stalled " + Format.percent(stalled) + " of the time."
                        + (period.isPresent()
                                ? " It repeats every " + Format.seconds(period.getAsDouble() * step) + "."
                                : "")));
    }

    /** A swing that takes longer than a part is told from a shift or a decay by its coming back, again and again. */
    private static Optional<Finding> sawtooth(DetectorContext context) {
        RunTrend trend = context.trend();
        double end = trend.seconds();
        double resolution = trend.resolution();
        int count = (int)
                Math.min(SAWTOOTH_BLOCKS, (end - ThroughputDropFinder.warmUp(trend, context.window())) / resolution);
        if (count < SAWTOOTH_BLOCKS / 2) {
            return Optional.empty();
        }
        double from = end - count * resolution;
        double[] means = trend.curve(Metric.THROUGHPUT_TPS.of()).blocks(from, end, count);
        // Blocks smooth the teeth, so they vary less than seconds would.
        Predicate<double[]> deep = blocks -> Stats.excessVariation(blocks, resolution)
                >= 0.6 * context.thresholds().variation();
        OptionalDouble period = deep.test(means) ? SawtoothPeriod.of(means) : OptionalDouble.empty();
        if (period.isEmpty() || !deep.test(Arrays.copyOfRange(means, count - 2 * (int) period.getAsDouble(), count))) {
            return Optional.empty();
        }
        double mean = Stats.mean(means);
        Explanation explanation = ThroughputCauses.explain(new SlowPeriodComparison(
                context,
                trend.where(from, tps -> tps >= mean),
                trend.where(from, tps -> tps < mean),
                context.now().minusSeconds((long) (end - from))));
        if (context.isWatched() && explanation.cause() == Cause.UNKNOWN) {
            return Optional.empty();
        }
        return Optional.of(explanation.of(
                DetectorContext.WORKLOAD,
                Severity.NOTICE,
                "Throughput swings between " + Format.number(Stats.min(means)) + " and "
                        + Format.number(Stats.max(means))
                        + " a second, and repeats every " + Format.seconds(period.getAsDouble() * resolution)
                        + ". It varied by "
                        + Format.percent(Stats.variation(means)) + " over " + Format.seconds(end - from) + "."));
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return Optional.of(context.ago(span(context).multipliedBy(PARTS - 1).dividedBy(PARTS)));
    }

    private static Duration span(DetectorContext context) {
        long least = Math.max(40, (long) PARTS * MIN_IN_A_PART * context.tick().seconds());
        return Duration.ofSeconds(Math.max(least, 2 * context.window().toSeconds()));
    }
}
