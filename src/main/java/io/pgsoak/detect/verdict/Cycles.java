package io.pgsoak.detect.verdict;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** How long a run must be to see enough checkpoints and vacuums. */
final class Cycles {
    static final Duration SHORTEST = Duration.ofMinutes(30);
    private static final Duration STOCK_CHECKPOINT_INTERVAL = Duration.ofMinutes(5);
    private static final int CHECKPOINTS = 4;
    private static final int VACUUMS = 3;

    /**
     * A table whose dead rows rise by less than this in half a run is kept clean by pruning, or is barely written. It may
     * never be vacuumed, and no run would be long enough to wait for that.
     */
    private static final double LEVEL_SHARE_OF_TRIGGER = 0.15;

    private Cycles() {}

    static Duration needed(Verdict.Evidence evidence, Duration elapsed) {
        return Collections.max(List.of(SHORTEST, forCheckpoints(evidence, elapsed), forVacuums(evidence, elapsed)));
    }

    private static Duration forCheckpoints(Verdict.Evidence evidence, Duration elapsed) {
        if (evidence.run().setup().hurried()) {
            return STOCK_CHECKPOINT_INTERVAL.multipliedBy(CHECKPOINTS + 1);
        }
        long seen = requireNonNullElse(evidence.totals().total(Metric.CHECKPOINTS), 0L);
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
    private static Duration forVacuums(Verdict.Evidence evidence, Duration elapsed) {
        FrameSum totals = evidence.totals();
        double seconds = (double) elapsed.toSeconds();
        double needed = 0;
        for (Map.Entry<SeriesKey, Double> dead : totals.latest(Metric.DEAD_ROWS).entrySet()) {
            String table = dead.getKey().subject();
            long seen = requireNonNullElse(totals.total(Metric.AUTOVACUUMS, table), 0L)
                    + requireNonNullElse(totals.total(Metric.MANUAL_VACUUMS, table), 0L);
            double trigger = totals.get(Metric.VACUUM_TRIGGER_ROWS.of(table))
                    .map(Bucket::last)
                    .orElse(Double.POSITIVE_INFINITY);
            double rise = evidence.course()
                    .curve(dead.getKey())
                    .over(seconds / 2, seconds)
                    .map(late -> late.last() - late.first())
                    .orElse(0.0);
            double last = dead.getValue();
            if (seen == 0 && rise > LEVEL_SHARE_OF_TRIGGER * trigger) {
                // Until it reaches its trigger at that pace, and half as long again.
                needed = Math.max(needed, 1.5 * (seconds + Math.max(0, trigger - last) / rise * seconds / 2));
            } else if (seen > 0 && seen < VACUUMS && last > trigger) {
                needed = Math.max(needed, seconds * (VACUUMS + 1.0) / (double) seen);
            }
        }
        return Duration.ofSeconds((long) needed);
    }
}
