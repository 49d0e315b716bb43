package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Scene;
import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import java.time.Duration;

/** What happened to a table's rows in the last stretch of a run. */
public record TableActivity(Scene scene, String table, Duration over) {
    /** Those that finished, by autovacuum or by hand. */
    public double vacuums() {
        return sum(Metric.AUTOVACUUMS) + sum(Metric.MANUAL_VACUUMS);
    }

    /** The rows that died, and that only a vacuum can remove. */
    public double died() {
        return sum(Metric.ROWS_UPDATED) - hotUpdated() + sum(Metric.ROWS_DELETED);
    }

    /** Those that died, and that pruning can remove. */
    public double hotUpdated() {
        return sum(Metric.ROWS_HOT_UPDATED);
    }

    /** The server's count in each sample. */
    public double[] deadRows() {
        return scene.series(Metric.DEAD_ROWS.of(table)).between(scene.ago(over), scene.now());
    }

    /** Those that resets of the statistics have taken out of the count. */
    public double uncountedRows() {
        Series uncounted = scene.series(Metric.DEAD_ROWS_UNCOUNTED.of(table));
        return uncounted
                        .lastAt()
                        .equals(scene.series(Metric.DEAD_ROWS.of(table)).lastAt())
                ? uncounted.last().orElse(0)
                : 0;
    }

    private double sum(Metric counter) {
        return scene.series(counter.of(table)).sum(scene.ago(over), scene.now());
    }
}
