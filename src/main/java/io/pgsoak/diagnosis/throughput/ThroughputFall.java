package io.pgsoak.diagnosis.throughput;

import com.google.common.primitives.Doubles;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.diagnosis.stats.ThroughputDrop;
import io.pgsoak.diagnosis.stats.ThroughputDropFinder;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.Alert;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Throughput has fallen and stays down: in a step for a shift, along a slope for a decay. Only one of the two fires at a
 * time, and neither at a fixed rate, where a fall is a rate that is not met.
 */
public final class ThroughputFall extends Detector {
    /** Hosts and disks have slow periods. A fall with no cause in the server is a problem once it has outlasted those. */
    private static final Duration SLOW_PERIOD = Duration.ofMinutes(10);

    private static final int SLOW_PERIOD_WINDOWS = 2;
    /** A collapse is a problem after half a window, and no sooner than this. */
    private static final double COLLAPSE_SECONDS = 40;

    private record Held(ThroughputDrop fall, AggregateInterval usual) {}

    private final ThroughputDrop.Shape shape;
    private @Nullable Held held;

    public ThroughputFall(AlertName name, ThroughputDrop.Shape shape) {
        super(name, Timing::lasting);
        this.shape = shape;
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        RunTrend trend = context.trend();
        Alert firing = context.alerts().firing(name()).stream().findFirst().orElse(null);
        // A fall from before the rate was changed has nothing left to be compared with.
        if (context.rate() != null
                || (firing != null && trend.rateSince() > 0 && trend.secondAt(firing.firedAt()) <= trend.rateSince())) {
            return context.allClear(name());
        }
        if (context.isInterrupted() || !context.covers(context.window())) {
            return List.of();
        }
        if (firing == null || held == null) {
            held = (firing == null ? find(context) : Optional.of(recall(context, firing)))
                    .map(fall -> new Held(fall, trend.between(fall.from(), fall.began())))
                    .orElse(null);
        }
        if (held == null) {
            return List.of();
        }
        ThroughputDrop fall = held.fall;
        TrendSeries throughput = trend.curve(Metric.THROUGHPUT_TPS.of());
        double end = trend.seconds();
        double lately = end - Math.max((double) context.window().toSeconds() / 2, fall.blockSeconds());
        double present = throughput.mean(lately, end);
        // As the run goes on, an early fall comes to lie in its warm-up.
        double warmedUp = ThroughputDropFinder.warmUp(trend, context.window());
        double before = fall.began() < warmedUp
                ? Math.min(fall.before(), throughput.mean(warmedUp, 2 * warmedUp))
                : fall.before();
        double size = 1 - present / before;
        if (!(size
                >= Math.max(
                        fall.size() / 3,
                        Math.min(fall.size(), context.thresholds().fall()) / 2))) {
            return context.allClear(name());
        }
        AggregateInterval slow = trend.between(
                Math.min(
                        lately,
                        Math.max(fall.began(), end - (double) context.window().toSeconds())),
                end);
        if (context.isWatched() && !isHeldUp(held.usual, slow)) {
            return context.allClear(name());
        }
        double lasted = end - fall.began();
        Explanation explanation = ThroughputCauses.explain(new SlowPeriodComparison(
                context, held.usual, slow, context.now().minusSeconds((long) lasted)));
        return List.of(explanation.of(
                DetectorContext.WORKLOAD,
                // The last block alone may have fallen further than the run has.
                severity(context, firing == null ? Math.min(size, fall.size()) : size, lasted, explanation),
                "Throughput fell by " + Format.percent(size) + ", from " + Format.number(before) + " to "
                        + Format.number(present) + " a second, "
                        + (shape == ThroughputDrop.Shape.STEP
                                ? "and has stayed down for " + Format.seconds(lasted) + "."
                                : "little by little over " + Format.seconds(end - fall.from()) + ".")));
    }

    private Optional<ThroughputDrop> find(DetectorContext context) {
        if (context.alerts().isFiring(AlertName.THROUGHPUT_SHIFT)
                || context.alerts().isFiring(AlertName.THROUGHPUT_DECAY)) {
            return Optional.empty();
        }
        return new ThroughputDropFinder(context.trend(), context.window())
                .find(context.thresholds().fall())
                .filter(fall -> fall.shape() == shape)
                .filter(fall -> !isStall(context, fall));
    }

    /** A stall that is over has its own alert, and leaves low blocks behind it. */
    private static boolean isStall(DetectorContext context, ThroughputDrop fall) {
        double lasted = context.trend().seconds() - fall.began();
        Instant began = context.now().minusSeconds((long) lasted);
        return Stream.of(AlertName.THROUGHPUT_STALL, AlertName.TARGET_DOWN)
                        .anyMatch(name -> context.alerts().hasFiredSince(name, began))
                && (lasted < (double) context.window().toSeconds() || hasRecovered(context, fall));
    }

    /** Whether those seconds of the last window that were not stalled are nearer to the old level than to the new. */
    private static boolean hasRecovered(DetectorContext context, ThroughputDrop fall) {
        double[] working = Arrays.stream(context.throughput(context.window()))
                .filter(rate -> rate > ThroughputStall.STALLED_SHARE * fall.before())
                .toArray();
        return working.length > 0 && Stats.median(working) > (fall.before() + fall.after()) / 2;
    }

    /** After a restart, the level that was lost is taken to be the best that the run kept up for long before the alert. */
    private ThroughputDrop recall(DetectorContext context, Alert firing) {
        TrendSeries throughput = context.trend().curve(Metric.THROUGHPUT_TPS.of());
        double fired = context.trend().secondAt(firing.firedAt());
        double from = Math.min(
                (context.trend().rateSince() + fired) / 2,
                ThroughputDropFinder.warmUp(context.trend(), context.window()));
        double[] quarters = throughput.blocks(from, fired, 4);
        int best = Math.max(0, Doubles.indexOf(quarters, Stats.max(quarters)));
        double quarter = (fired - from) / 4;
        return new ThroughputDrop(
                shape,
                from + best * quarter,
                from + (best + 1) * quarter,
                quarters[best],
                quarters[best] * (1 - context.thresholds().fall()),
                Math.max(context.trend().resolution(), quarter / 4));
    }

    /** Load from elsewhere has not just eased off if each transaction now keeps a session busy for longer. */
    private static boolean isHeldUp(AggregateInterval usual, AggregateInterval slow) {
        double busy = SlowPeriodComparison.active(slow);
        return usual.tps() >= ThroughputStall.MIN_WATCHED_TPS
                && busy >= 0.5
                && busy >= 0.9 * SlowPeriodComparison.active(usual);
    }

    private static Severity severity(DetectorContext context, double size, double lasted, Explanation explanation) {
        double window = (double) context.window().toSeconds();
        boolean outlasted = lasted >= Math.max((double) SLOW_PERIOD.toSeconds(), SLOW_PERIOD_WINDOWS * window)
                || (size >= ThroughputDrop.COLLAPSE && lasted >= Math.max(COLLAPSE_SECONDS, window / 2));
        boolean sure = explanation.blame() == Explanation.Blame.SERVER
                || (outlasted && (!context.isWatched() || explanation.cause() != Cause.UNKNOWN));
        return size >= context.thresholds().fall() && sure ? Severity.PROBLEM : Severity.NOTICE;
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return Optional.ofNullable(held)
                .flatMap(last -> context.trend().failingSince((from, to) -> to <= last.fall.began()));
    }
}
