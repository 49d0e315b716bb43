package io.pgsoak.detect;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Whether the server can keep this load up. A fault is enough to say no; saying yes takes evidence.
 *
 * @param needed for a run that was too short, the duration that should settle it
 */
public record Verdict(
        Answer answer, String reason, @Nullable Duration needed) {
    /** The three answers. */
    public enum Answer implements Labelled {
        SUSTAINABLE,
        UNSUSTAINABLE,
        INCONCLUSIVE
    }

    private static final Duration SHORTEST = Duration.ofMinutes(30);
    private static final Duration STOCK_CHECKPOINT_INTERVAL = Duration.ofMinutes(5);
    private static final int CHECKPOINTS = 4;
    private static final int VACUUMS = 3;
    private static final double LARGEST_FALL = 0.1;

    /**
     * A table whose dead rows rise by less than this in half a run is kept clean by pruning, or is barely written. It may
     * never be vacuumed, and no run would be long enough to wait for that.
     */
    private static final double LEVEL_SHARE_OF_TRIGGER = 0.15;

    /**
     * What a verdict rests on.
     *
     * @param totals the whole run
     * @param secondHalf the dead rows in its second half
     * @param drift the relative change in throughput from the first third of the run to the last
     */
    public record Evidence(Run run, FrameSum totals, FrameSum secondHalf, double drift, List<Alert> alerts) {}

    public static Verdict of(Evidence evidence) {
        Consistency consistency = evidence.run().consistency();
        if (consistency != null && !consistency.passed()) {
            return new Verdict(
                    Answer.UNSUSTAINABLE,
                    "The data is inconsistent: it breaks "
                            + Words.count(consistency.failures().size(), "condition") + ".",
                    null);
        }
        List<String> problems = evidence.alerts().stream()
                .filter(Alert::isUnresolvedProblem)
                .map(Alert::title)
                .toList();
        if (!problems.isEmpty()) {
            String more = problems.size() > 1 ? ", and " + Words.count(problems.size() - 1, "more problem") : "";
            return new Verdict(Answer.UNSUSTAINABLE, "Unresolved: " + problems.get(0) + more + ".", null);
        }
        Bucket load = evidence.totals().get(Metric.THROUGHPUT_TPS.of()).orElse(null);
        if (load == null || load.sum() == 0) {
            return new Verdict(Answer.INCONCLUSIVE, "No transaction has finished.", null);
        }
        return withoutProblems(evidence, Duration.ofSeconds((long) load.weight()), load.sum());
    }

    private static Verdict withoutProblems(Evidence evidence, Duration elapsed, double transactions) {
        FrameSum totals = evidence.totals();
        long unserved = requireNonNullElse(totals.total(Metric.TRANSACTION_ERRORS), 0L)
                + requireNonNullElse(totals.total(Metric.TRANSACTIONS_DROPPED), 0L);
        if (unserved > transactions / 100) {
            return new Verdict(
                    Answer.INCONCLUSIVE,
                    "The load that was asked for was not carried: "
                            + Words.percent((double) unserved / ((double) unserved + transactions))
                            + " of the transactions failed or were never started.",
                    null);
        }
        if (evidence.alerts().stream()
                .anyMatch(alert -> alert.name() == AlertName.THROUGHPUT_STALL && alert.isFiring())) {
            return new Verdict(Answer.INCONCLUSIVE, "Throughput has stalled, and has not been seen to recover.", null);
        }
        long checkpoints = requireNonNullElse(totals.total(Metric.CHECKPOINTS), 0L);
        Duration needed = Collections.max(
                List.of(SHORTEST, forCheckpoints(evidence, elapsed, checkpoints), forVacuums(evidence, elapsed)));
        if (needed.compareTo(elapsed) > 0) {
            Duration rounded = roundUp(needed);
            return new Verdict(
                    Answer.INCONCLUSIVE,
                    "No problem stands, but " + Words.duration(elapsed)
                            + " is too short to show that vacuum and checkpoints keep up. A run of "
                            + Words.duration(rounded) + " should settle it.",
                    rounded);
        }
        double drift = evidence.drift();
        if (drift < -LARGEST_FALL) {
            Duration longer = roundUp(elapsed.multipliedBy(2));
            return new Verdict(
                    Answer.INCONCLUSIVE,
                    "Throughput fell by " + Words.percent(-drift) + ". A run of " + Words.duration(longer)
                            + " should show whether it levels off.",
                    longer);
        }
        long vacuums = requireNonNullElse(totals.total(Metric.AUTOVACUUMS), 0L);
        return new Verdict(
                Answer.SUSTAINABLE,
                "Throughput held and vacuum kept up for " + Words.duration(elapsed) + ", through "
                        + Words.count(checkpoints, "checkpoint") + " and " + Words.count(vacuums, "autovacuum") + ".",
                null);
    }

    private static Duration forCheckpoints(Evidence evidence, Duration elapsed, long seen) {
        if (evidence.run().setup().hurried()) {
            return STOCK_CHECKPOINT_INTERVAL.multipliedBy(CHECKPOINTS + 1);
        }
        if (seen >= CHECKPOINTS) {
            return Duration.ZERO;
        }
        Duration timeout = evidence.totals()
                .get(Metric.CHECKPOINT_TIMEOUT_SECONDS.of())
                .map(bucket -> Duration.ofSeconds((long) bucket.last()))
                .orElse(STOCK_CHECKPOINT_INTERVAL);
        Duration interval = seen > 1 ? Collections.min(List.of(timeout, elapsed.dividedBy(seen))) : timeout;
        return Collections.max(List.of(interval.multipliedBy(CHECKPOINTS + 1), elapsed.plus(interval)));
    }

    /** The time until every table whose dead rows head for its trigger has been vacuumed often enough. */
    private static Duration forVacuums(Evidence evidence, Duration elapsed) {
        FrameSum totals = evidence.totals();
        double seconds = (double) elapsed.toSeconds();
        double needed = 0;
        for (Map.Entry<SeriesKey, Bucket> dead : totals.all(Metric.DEAD_ROWS).entrySet()) {
            String table = dead.getKey().subject();
            long seen = requireNonNullElse(totals.total(Metric.AUTOVACUUMS, table), 0L)
                    + requireNonNullElse(totals.total(Metric.MANUAL_VACUUMS, table), 0L);
            double trigger = totals.get(Metric.VACUUM_TRIGGER_ROWS.of(table))
                    .map(Bucket::last)
                    .orElse(Double.POSITIVE_INFINITY);
            double rise = evidence.secondHalf()
                    .get(dead.getKey())
                    .map(late -> late.last() - late.first())
                    .orElse(0.0);
            double last = dead.getValue().last();
            if (seen == 0 && rise > LEVEL_SHARE_OF_TRIGGER * trigger) {
                // Until it reaches its trigger at that pace, and half as long again.
                needed = Math.max(needed, 1.5 * (seconds + Math.max(0, trigger - last) / rise * seconds / 2));
            } else if (seen > 0 && seen < VACUUMS && last > trigger) {
                needed = Math.max(needed, seconds * (VACUUMS + 1.0) / (double) seen);
            }
        }
        return Duration.ofSeconds((long) needed);
    }

    private static Duration roundUp(Duration duration) {
        long step = duration.toHours() < 2 ? 900 : duration.toDays() < 2 ? 3600 : 86_400;
        return Duration.ofSeconds((duration.toSeconds() + step - 1) / step * step);
    }
}
