package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.List;

/** {@code pg_stat_io}: which kind of process reads, writes, extends, syncs and evicts. */
final class IoSampler extends Sampler {
    private static final List<String> OPERATIONS = List.of("read", "write", "extend", "fsync", "eviction");

    IoSampler() {
        super("io");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        List<QueryRow> rows = connection.rows("io");
        if (rows.isEmpty()) {
            readings.unavailable("I/O by kind of process", "pg_stat_io came with PostgreSQL 16.");
        }
        for (QueryRow row : rows) {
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
