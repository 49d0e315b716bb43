package io.pgsoak.detect;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Throughput falls to almost nothing for seconds on end. */
final class ThroughputStall implements Detector {
    /** A second is stalled when it has less than this share of the usual throughput. */
    private static final double STALLED_SHARE = 0.1;

    private static final int SHORTEST_SECONDS = 3;
    private static final int PROBLEM_SECONDS = 30;

    /** At a low rate empty seconds are normal. Chance leaves out this many transactions once in 500 million times. */
    private static final double FEWEST_MISSED = 20;

    /** The usual throughput is an average over about this many seconds that were not stalled. */
    private static final int USUAL_SECONDS = 60;

    private double usual;
    private int goodSeconds;
    private int stalledSeconds;
    private double stalledTransactions;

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
        double[] second = scene.throughput(Duration.ofSeconds(1));
        if (second.length == 0) {
            return List.of();
        }
        double expected = expected(scene.config().load());
        if (second[0] > STALLED_SHARE * expected) {
            // The empty seconds between the transactions of a slow load belong to what is usual for it.
            int seconds = isStall(expected) ? 1 : stalledSeconds + 1;
            goodSeconds = Math.min(USUAL_SECONDS, goodSeconds + seconds);
            usual += (second[0] / seconds - usual) * Math.min(1, (double) seconds / goodSeconds);
            stalledSeconds = 0;
            stalledTransactions = 0;
            return List.of(Finding.clear(Scene.WORKLOAD));
        }
        if (scene.config().load().onlyWatches() && (usual < Scene.LEAST_WATCHED_TPS || hasGoneAway(scene))) {
            usual = 0;
            goodSeconds = 0;
            stalledSeconds = 0;
            stalledTransactions = 0;
            return hasGoneAway(scene) ? List.of(Finding.clear(Scene.WORKLOAD)) : List.of();
        }
        stalledSeconds++;
        stalledTransactions += second[0];
        if (scene.series(Metric.TARGET_UP.of()).last().orElse(1) == 0) {
            return List.of();
        }
        if (!isStall(expected)) {
            // A stall from before a restart is not over until something has finished.
            return goodSeconds == 0 ? List.of() : List.of(Finding.clear(Scene.WORKLOAD));
        }
        Instant began = scene.now().minusSeconds(stalledSeconds);
        double failed = scene.recent().subjects(Metric.TRANSACTION_ERRORS).stream()
                .mapToDouble(
                        type -> scene.series(Metric.TRANSACTION_ERRORS.of(type)).sum(began, scene.now()))
                .sum();
        return List.of(
                new Finding(
                        Scene.WORKLOAD,
                        new Diagnosis(
                                stalledSeconds >= PROBLEM_SECONDS ? Severity.PROBLEM : Severity.NOTICE,
                                Cause.UNKNOWN,
                                Words.count(stalledTransactions, "transaction") + " finished in "
                                        + Words.duration(Duration.ofSeconds(stalledSeconds))
                                        + (goodSeconds == 0
                                                ? "."
                                                : ", where " + Words.number(expected) + " a second is usual."),
                                failed >= stalledSeconds
                                        ? "Transactions keep failing, and clients pause after each failure. pgsoak's log names the error."
                                        : "Look for a blocking lock, a checkpoint's sync or a stalled disk at that time, in pg_stat_activity and the server's log.")));
    }

    /** Load from elsewhere may simply stop. That is no stall if the server answers and no session is kept waiting. */
    private static boolean hasGoneAway(Scene scene) {
        Instant lately = scene.now().minusSeconds(1);
        return scene.series(Metric.TARGET_UP.of()).sum(lately, scene.now()) > 0
                && scene.series(Metric.SESSIONS_ACTIVE.of()).sum(lately, scene.now()) == 0;
    }

    /** Before anything has finished, a load that runs flat out is taken to manage at least two a second. */
    private double expected(LoadConfig load) {
        Double rate = load.rate();
        if (goodSeconds == 0) {
            return rate == null ? 2 : Math.min(rate, 2);
        }
        return rate == null ? usual : Math.min(rate, usual);
    }

    private boolean isStall(double expected) {
        return stalledSeconds >= SHORTEST_SECONDS && stalledSeconds * expected - stalledTransactions >= FEWEST_MISSED;
    }
}
