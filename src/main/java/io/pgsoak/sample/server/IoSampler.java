package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;
import java.util.List;

/** {@code pg_stat_io}: which kind of process reads, writes, extends, syncs and evicts. */
public final class IoSampler implements Sampler {
    private static final List<String> OPERATIONS = List.of("read", "write", "extend", "fsync", "eviction");

    @Override
    public String name() {
        return "io";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        List<Row> rows = probe.rows("io");
        if (rows.isEmpty()) {
            readings.unavailable("I/O by kind of process", "pg_stat_io came with PostgreSQL 16.");
        }
        for (Row row : rows) {
            String backend = row.text("backend");
            OPERATIONS.forEach(operation -> readings.add(
                    Metric.IO_OPERATIONS.of(backend, operation), row.number(operation), row.whole("epoch")));
            readings.add(Metric.IO_WAIT_SECONDS.of(backend), row.number("seconds"), row.whole("epoch"));
            if (row.number("seconds") == null) {
                readings.unavailable("Time spent in I/O", "Set track_io_timing = on.");
            }
        }
    }
}
