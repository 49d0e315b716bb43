package io.pgsoak.detect.throughput;

import io.pgsoak.analysis.Stats;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.throughput.cause.Contrast;
import io.pgsoak.detect.throughput.cause.ThroughputCauses;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Throughput falls to almost nothing for seconds on end. */
public final class ThroughputStall implements Detector {
    /** A second is stalled when it has less than this share of the usual throughput. */
    public static final double STALLED_SHARE = 0.1;
    /** Below this, the server's count of load from elsewhere is mostly autovacuum's own, and comes in lumps. */
    static final double LEAST_WATCHED_TPS = 20;

    /** At a low rate empty seconds are normal. Chance leaves out this many transactions once in 500 million times. */
    public static final double FEWEST_MISSED = 20;
    /** The usual throughput is an average over about this many seconds that were not stalled. */
    private static final int USUAL_SECONDS = 60;

    private double usual;
    private int goodSeconds;
    private int stalledSeconds;
    private double stalledTransactions;
    private @Nullable Stretch before;
    private Instant next = Instant.EPOCH;

    @Override
    public AlertName name() {
        return AlertName.THROUGHPUT_STALL;
    }

    @Override
    public Timing timing(Duration window) {
        return Timing.prompt(Duration.ofSeconds(5));
    }

    @Override
    public List<Finding> judge(Scene scene) {
        Tick tick = scene.tick();
        if (scene.isBetweenLoads()) {
            // What was usual says nothing about the next step.
            goodSeconds = 0;
            usual = 0;
            endStall();
            return tick.transactions() > 0 ? scene.allClear(name()) : List.of();
        }
        if (scene.lacksShares()) {
            endStall();
            return List.of();
        }
        if (!tick.at().equals(next)
                && !(tick instanceof Tick.Counted)
                && !scene.alerts().isFiring(name())) {
            // The seconds on either side of a pause of pgsoak's are thin, and must not add up to a stall.
            endStall();
        }
        next = scene.now();
        double expected = expected(scene);
        if (tick.transactions() > STALLED_SHARE * expected * tick.seconds()) {
            // The empty seconds between the transactions of a slow load belong to what is usual for it.
            int seconds = tick.seconds() + (isStall(scene, expected) ? 0 : stalledSeconds);
            goodSeconds = Math.min(USUAL_SECONDS, goodSeconds + seconds);
            usual += (tick.transactions() / seconds - usual) * Math.min(1, (double) seconds / goodSeconds);
            endStall();
            return scene.allClear(name());
        }
        if (scene.isWatched() && (usual < LEAST_WATCHED_TPS || hasGoneAway(scene))) {
            usual = hasGoneAway(scene) && stalledSeconds == 0 ? usual / 2 : 0;
            goodSeconds = usual == 0 ? 0 : goodSeconds;
            endStall();
            return hasGoneAway(scene) ? scene.allClear(name()) : List.of();
        }
        if (tick instanceof Tick.Counted
                && goodSeconds == 0
                && !scene.covers(scene.window().multipliedBy(2))) {
            // Some tools report while they warm up.
            return List.of();
        }
        stalledSeconds += tick.seconds();
        stalledTransactions += tick.transactions();
        if (scene.series(Metric.TARGET_UP.of()).last().orElse(1) == 0
                || (tick instanceof Tick.Driven driven && driven.clients().isShutOut())) {
            // That is an outage. Only what stays stalled after it is a stall.
            endStall();
            return List.of();
        }
        if (!isStall(scene, expected)) {
            // A stall from before a restart is not over until something has finished.
            return goodSeconds == 0 ? List.of() : scene.allClear(name());
        }
        return List.of(explain(scene)
                .of(
                        Scene.WORKLOAD,
                        stalledSeconds >= scene.thresholds().stallProblem().toSeconds()
                                ? Severity.PROBLEM
                                : Severity.NOTICE,
                        Words.count(Math.round(stalledTransactions), "transaction") + " finished in "
                                + Words.seconds(stalledSeconds)
                                + (goodSeconds == 0
                                        ? "."
                                        : ", where " + Words.number(expected) + " a second is usual.")));
    }

    private Explanation explain(Scene scene) {
        Instant began = scene.now().minusSeconds(stalledSeconds);
        if (before == null) {
            before = scene.recent()
                    .stretch(
                            began.minusSeconds(USUAL_SECONDS + scene.tick().seconds()),
                            began.minusSeconds(1),
                            second -> true);
        }
        Instant from = scene.now()
                .minusSeconds(Math.min(
                        stalledSeconds, Math.max(USUAL_SECONDS, scene.tick().seconds())));
        return ThroughputCauses.explain(
                new Contrast(scene, before, scene.recent().stretch(from, scene.now(), second -> true), began));
    }

    private void endStall() {
        stalledSeconds = 0;
        stalledTransactions = 0;
        before = null;
    }

    /** Load from elsewhere may simply stop. That is no stall if the server answers and no session is kept waiting. */
    private static boolean hasGoneAway(Scene scene) {
        Instant lately = scene.now().minusSeconds(1);
        double[] active = scene.series(Metric.SESSIONS_ACTIVE.of()).between(lately, scene.now());
        boolean hidden = scene.series(Metric.SESSIONS_ACTIVE.of()).isEmpty();
        return scene.series(Metric.TARGET_UP.of()).sum(lately, scene.now()) > 0
                && (hidden || (active.length > 0 && Stats.max(active) == 0));
    }

    /** Before anything has finished, a load that runs flat out is taken to manage at least two a second. */
    private double expected(Scene scene) {
        Double rate = scene.rate();
        if (goodSeconds == 0) {
            LoadConfig load = scene.config().load();
            // Terminals may all be keying, or not have begun.
            return load.terminals() != null ? 0 : rate == null ? 2 : Math.min(rate, 2);
        }
        return rate == null ? usual : Math.min(rate, usual);
    }

    private boolean isStall(Scene scene, double expected) {
        return stalledSeconds >= scene.thresholds().stall().toSeconds()
                && stalledSeconds * expected - stalledTransactions >= FEWEST_MISSED;
    }
}
