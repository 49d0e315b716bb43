package io.pgsoak.diagnosis.throughput;

import com.google.common.primitives.Doubles;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.ScheduleLag;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The server does not get through the fixed rate, or stays far behind its schedule. A stall whose backlog it makes up is not
 * that, and nor are transactions that fail.
 */
public final class RateNotMet extends Detector {
    /** What must be missing in each half of the window, so that a transaction or two at a low rate do not count. */
    private static final double MIN_MISSED = 10;

    private static final int PARTS = 4;

    /** A load that lags by less is keeping to its schedule. */
    private static final double ON_TIME_SECONDS = 0.5;

    private @Nullable AggregateInterval usual;

    public RateNotMet() {
        super(AlertName.RATE_NOT_MET);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        return context.trend()
                .step()
                .map(LoadStep::pace)
                .flatMap(pace -> behind(context, pace))
                .orElseGet(() -> ofClients(context));
    }

    /** The paced writers of a step have a rate of their own. Empty if they keep it. */
    private Optional<List<Finding>> behind(DetectorContext context, LoadStep.Pace pace) {
        Duration window = context.window();
        if (!context.covers(window) || context.isInterrupted() || context.hadOutage(window)) {
            return Optional.of(List.of());
        }
        Duration half = Duration.ofSeconds(window.toSeconds() / 2);
        Instant from = context.ago(half.multipliedBy(2));
        double due = pace.transactionsPerSecond() * (double) half.toSeconds();
        RecentSeries done = context.series(Metric.TRANSACTIONS.of(pace.type(), Tick.COMMITTED));
        double early = due - done.sum(from, context.ago(half));
        double late = due - done.sum(context.ago(half), context.now());
        if (late < allowed(context, due) / 2) {
            return Optional.empty();
        }
        if (Math.min(early, late) < allowed(context, due)) {
            return Optional.of(List.of());
        }
        return Optional.of(List.of(Explanation.unknown(
                        "",
                        "The server cannot write that fast beside this load. Lower the step's rate, or use fewer clients.")
                .of(
                        DetectorContext.WORKLOAD,
                        Severity.PROBLEM,
                        Format.number(pace.rowsPerSecond() * (1 - (early + late) / (2 * due))) + " of "
                                + Format.number(pace.rowsPerSecond()) + " rows a second were written by " + pace.type()
                                + " over " + Format.duration(window) + ".")));
    }

    private static double allowed(DetectorContext context, double due) {
        return Doubles.max(MIN_MISSED, 3 * Math.sqrt(due), context.thresholds().shortfall() * due);
    }

    private static Explanation explain(DetectorContext context, Duration span, SlowPeriodComparison comparison) {
        return DriverSaturationCheck.over(context, span)
                .explain()
                .filter(unused -> !comparison.isHeldInTheServer())
                .orElseGet(() -> ThroughputCauses.explain(comparison));
    }

    private static double tried(DetectorContext context, Instant from, Instant to) {
        return context.series(Metric.THROUGHPUT_TPS.of()).sum(from, to)
                + context.recent().sum(Metric.TRANSACTION_ERRORS, from, to)
                + context.recent().sum(Metric.TRANSACTIONS_UNKNOWN, from, to);
    }

    /** A shortfall that is too small to count still adds up. */
    private List<Finding> lagging(DetectorContext context) {
        RunTrend trend = context.trend();
        double end = trend.seconds();
        double part = Math.max(trend.resolution(), (double) context.window().toSeconds() / PARTS);
        AggregateInterval last = trend.between(end - part, end);
        if (!ScheduleLag.isFar(last)) {
            return context.allClear(name());
        }
        AggregateInterval first = trend.between(end - PARTS * part, end - (PARTS - 1) * part);
        boolean throughout = IntStream.range(1, PARTS)
                .allMatch(i -> ScheduleLag.isFar(trend.between(end - (i + 1) * part, end - i * part)));
        if (!throughout || !context.covers(context.window()) || ScheduleLag.of(last) < 0.9 * ScheduleLag.of(first)) {
            return List.of();
        }
        Instant from = context.ago(context.window());
        Explanation why = explain(
                context,
                context.window(),
                new SlowPeriodComparison(
                        context,
                        new AggregateInterval(),
                        context.recent().interval(from, context.now(), second -> true),
                        from));
        return List.of(new Explanation(
                        why.cause(),
                        why.blame(),
                        why.evidence(),
                        (why.cause().isContention() ? "" : "Lower the rate, or add clients. ") + why.advice())
                .of(
                        DetectorContext.WORKLOAD,
                        Severity.PROBLEM,
                        "The load is " + Format.seconds(ScheduleLag.of(last)) + " behind its schedule, and was "
                                + Format.seconds(ScheduleLag.of(first)) + " behind "
                                + Format.seconds((PARTS - 1) * part)
                                + " ago."));
    }

    private List<Finding> ofClients(DetectorContext context) {
        Double rate = context.rate();
        Duration window = context.window();
        if (rate == null || context.config().load().terminals() != null) {
            return lagging(context);
        }
        if (!context.covers(window) || context.isInterrupted() || context.hadOutage(window)) {
            return List.of();
        }
        Duration half = Duration.ofSeconds(window.toSeconds() / 2);
        Instant from = context.ago(half.multipliedBy(2));
        RecentSeries scheduled = context.series(Metric.RATE_SCHEDULED_TPS.of());
        double even = rate * (double) half.toSeconds();
        double dueEarly = context.isScheduled() ? scheduled.sum(from, context.ago(half)) : even;
        double due = context.isScheduled() ? scheduled.sum(context.ago(half), context.now()) : even;
        double early = dueEarly - tried(context, from, context.ago(half));
        double late = due - tried(context, context.ago(half), context.now());
        // What is still due when a run ends is dropped too, so only drops in both halves mean that the backlog is full.
        RecentSeries drops = context.series(Metric.TRANSACTIONS_DROPPED.of());
        double dropped = Math.min(drops.sum(from, context.ago(half)), drops.sum(context.ago(half), context.now()));
        double allowed = allowed(context, due);
        // However small a shortfall is, it fills the backlog in the end, and then transactions are dropped.
        boolean dropping = dropped >= MIN_MISSED && late > 0 && early > 0;
        if (late < allowed / 2 && dropped == 0) {
            usual = null;
            return lagging(context);
        }
        if (Math.min(early, late) < allowed && !dropping) {
            return lagging(context).stream()
                    .filter(finding -> finding.fault() != null)
                    .toList();
        }
        if (usual == null) {
            RunTrend trend = context.trend();
            double lookedAt = trend.seconds() - 8.0 * (double) window.toSeconds();
            usual = trend.where(
                    lookedAt,
                    tps -> Math.abs(tps - rate) <= context.thresholds().shortfall() * rate);
        }
        AggregateInterval slow = context.recent().interval(from, context.now(), second -> true);
        // The first half may lie before the trouble began.
        Explanation why = explain(context, half, new SlowPeriodComparison(context, usual, slow, from));
        String advice = usual.seconds() > 0 || why.cause().isContention() || why.blame() == Explanation.Blame.ELSEWHERE
                ? why.advice()
                : "Lower workload.rate, or raise workload.clients (now "
                        + context.config().load().clients() + ")."
                        + (why.cause() == Cause.UNKNOWN ? "" : " " + why.advice());
        return List.of(new Explanation(why.cause(), why.blame(), why.evidence(), advice)
                .of(
                        DetectorContext.WORKLOAD,
                        Severity.PROBLEM,
                        Format.number(slow.tps()) + " of "
                                + Format.number((dueEarly + due)
                                        / (double) half.multipliedBy(2).toSeconds())
                                + " transactions a second were done over " + Format.duration(window) + "."
                                + (dropped == 0
                                        ? " The backlog grows."
                                        : " The backlog is full, and " + Format.number(dropped) + " were dropped in "
                                                + Format.duration(half) + ".")));
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return context.trend()
                .failingSince((from, to) -> ScheduleLag.of(context.trend().between(from, to)) < ON_TIME_SECONDS);
    }
}
