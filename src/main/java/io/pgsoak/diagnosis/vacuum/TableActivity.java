package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.Metric;
import java.time.Duration;

/** What happened to a table's rows in the last interval of a run. */
record TableActivity(DetectorContext context, String table, Duration over) {
    /** Those that finished, by autovacuum or by hand. */
    double vacuums() {
        return sum(Metric.AUTOVACUUMS) + sum(Metric.MANUAL_VACUUMS);
    }

    /** The rows that died, and that only a vacuum can remove. */
    double died() {
        return sum(Metric.ROWS_UPDATED) - hotUpdated() + sum(Metric.ROWS_DELETED);
    }

    /** Those that died, and that pruning can remove. */
    double hotUpdated() {
        return sum(Metric.ROWS_HOT_UPDATED);
    }

    /** The server's count in each sample. */
    double[] deadRows() {
        return context.series(Metric.DEAD_ROWS.of(table)).between(context.ago(over), context.now());
    }

    /** Those that resets of the statistics have taken out of the count. */
    double uncountedRows() {
        RecentSeries uncounted = context.series(Metric.DEAD_ROWS_UNCOUNTED.of(table));
        return uncounted
                        .lastAt()
                        .equals(context.series(Metric.DEAD_ROWS.of(table)).lastAt())
                ? uncounted.last().orElse(0)
                : 0;
    }

    private double sum(Metric counter) {
        return context.series(counter.of(table)).sum(context.ago(over), context.now());
    }
}
