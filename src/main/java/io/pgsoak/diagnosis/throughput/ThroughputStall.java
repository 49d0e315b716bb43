package io.pgsoak.diagnosis.throughput;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Throughput falls to almost nothing for seconds on end. */
public final class ThroughputStall extends Detector {
    /** A second is stalled when it has less than this share of the usual throughput. */
    public static final double STALLED_SHARE = 0.1;
    /** Below this, the server's count of load from elsewhere is mostly autovacuum's own, and comes in lumps. */
    static final double MIN_WATCHED_TPS = 20;

    /** At a low rate empty seconds are normal. Chance leaves out this many transactions once in 500 million times. */
    public static final double MIN_MISSED = 20;
    /** The usual throughput is an average over about this many seconds that were not stalled. */
    private static final int USUAL_SECONDS = 60;

    private double usual;
    private int goodSeconds;
    private int stalledSeconds;
    private double stalledTransactions;
    private @Nullable AggregateInterval before;
    private Instant next = Instant.EPOCH;

    public ThroughputStall() {
        super(AlertName.THROUGHPUT_STALL, window -> Timing.prompt(Duration.ofSeconds(5)));
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        Tick tick = context.tick();
        if (context.isBetweenLoads()) {
            // What was usual says nothing about the next step.
            goodSeconds = 0;
            usual = 0;
            endStall();
            return tick.transactions() > 0 ? context.allClear(name()) : List.of();
        }
        if (context.lacksShares()) {
            endStall();
            return List.of();
        }
        if (!tick.at().equals(next)
                && !(tick instanceof Tick.Counted)
                && !context.alerts().isFiring(name())) {
            // The seconds on either side of a pause of pgsoak's are thin, and must not add up to a stall.
            endStall();
        }
        next = context.now();
        double expected = expected(context);
        if (tick.transactions() > STALLED_SHARE * expected * tick.seconds()) {
            // The empty seconds between the transactions of a slow load belong to what is usual for it.
            int seconds = tick.seconds() + (isStall(context, expected) ? 0 : stalledSeconds);
            goodSeconds = Math.min(USUAL_SECONDS, goodSeconds + seconds);
            usual += (tick.transactions() / seconds - usual) * Math.min(1, (double) seconds / goodSeconds);
            endStall();
            return context.allClear(name());
        }
        if (context.isWatched() && (usual < MIN_WATCHED_TPS || hasGoneAway(context))) {
            usual = hasGoneAway(context) && stalledSeconds == 0 ? usual / 2 : 0;
            goodSeconds = usual == 0 ? 0 : goodSeconds;
            endStall();
            return hasGoneAway(context) ? context.allClear(name()) : List.of();
        }
        if (tick instanceof Tick.Counted
                && goodSeconds == 0
                && !context.covers(context.window().multipliedBy(2))) {
            // Some tools report while they warm up.
            return List.of();
        }
        stalledSeconds += tick.seconds();
        stalledTransactions += tick.transactions();
        if (context.series(Metric.TARGET_UP.of()).last().orElse(1) == 0
                || (tick instanceof Tick.Driven driven && driven.clients().isShutOut())) {
            // That is an outage. Only what stays stalled after it is a stall.
            endStall();
            return List.of();
        }
        if (!isStall(context, expected)) {
            // A stall from before a restart is not over until something has finished.
            return goodSeconds == 0 ? List.of() : context.allClear(name());
        }
        return List.of(explain(context)
                .of(
                        DetectorContext.WORKLOAD,
                        stalledSeconds >= context.thresholds().stallProblem().toSeconds()
                                ? Severity.PROBLEM
                                : Severity.NOTICE,
                        Format.count(Math.round(stalledTransactions), "transaction") + " finished in "
                                + Format.seconds(stalledSeconds)
                                + (goodSeconds == 0
                                        ? "."
                                        : ", where " + Format.number(expected) + " a second is usual.")));
    }

    private Explanation explain(DetectorContext context) {
        Instant began = context.now().minusSeconds(stalledSeconds);
        if (before == null) {
            before = context.recent()
                    .interval(
                            began.minusSeconds(USUAL_SECONDS + context.tick().seconds()),
                            began.minusSeconds(1),
                            second -> true);
        }
        Instant from = context.now()
                .minusSeconds(Math.min(
                        stalledSeconds, Math.max(USUAL_SECONDS, context.tick().seconds())));
        return ThroughputCauses.explain(new SlowPeriodComparison(
                context, before, context.recent().interval(from, context.now(), second -> true), began));
    }

    private void endStall() {
        stalledSeconds = 0;
        stalledTransactions = 0;
        before = null;
    }

    /** Load from elsewhere may simply stop. That is no stall if the server answers and no session is kept waiting. */
    private static boolean hasGoneAway(DetectorContext context) {
        Instant lately = context.now().minusSeconds(1);
        double[] active = context.series(Metric.SESSIONS_ACTIVE.of()).between(lately, context.now());
        boolean hidden = context.series(Metric.SESSIONS_ACTIVE.of()).isEmpty();
        return context.series(Metric.TARGET_UP.of()).sum(lately, context.now()) > 0
                && (hidden || (active.length > 0 && Stats.max(active) == 0));
    }

    /** Before anything has finished, a load that runs flat out is taken to manage at least two a second. */
    private double expected(DetectorContext context) {
        Double rate = context.rate();
        if (goodSeconds == 0) {
            LoadConfig load = context.config().load();
            // Terminals may all be keying, or not have begun.
            return load.terminals() != null ? 0 : rate == null ? 2 : Math.min(rate, 2);
        }
        return rate == null ? usual : Math.min(rate, usual);
    }

    private boolean isStall(DetectorContext context, double expected) {
        return stalledSeconds >= context.thresholds().stall().toSeconds()
                && stalledSeconds * expected - stalledTransactions >= MIN_MISSED;
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        return Optional.of(context.now().minusSeconds(stalledSeconds));
    }
}
