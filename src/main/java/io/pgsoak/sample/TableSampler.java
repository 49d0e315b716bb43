package io.pgsoak.sample;

import io.pgsoak.model.Metric;

/** Each table's live and dead rows, its autovacuum trigger, and its vacuums. */
final class TableSampler implements Sampler {
    @Override
    public String name() {
        return "tables";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        for (Row row : probe.rows("tables")) {
            String table = row.text("name");
            long oid = row.whole("oid");
            readings.add(Metric.LIVE_ROWS.of(table), row.number("live"));
            readings.add(Metric.DEAD_ROWS.of(table), row.number("dead"));
            readings.add(Metric.VACUUM_TRIGGER_ROWS.of(table), row.number("trigger"));
            readings.add(Metric.VACUUM_RUNNING.of(table), row.number("vacuuming"));
            readings.add(Metric.AUTOVACUUMS.of(table), row.number("autovacuums"), oid);
            readings.add(Metric.MANUAL_VACUUMS.of(table), row.number("vacuums"), oid);
        }
    }
}
