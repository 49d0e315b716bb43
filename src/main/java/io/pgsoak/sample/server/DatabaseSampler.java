package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;

/** The database's size, its buffer hits, temporary files and deadlocks. */
final class DatabaseSampler implements Sampler {
    @Override
    public String name() {
        return "database";
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow row = connection.row("database");
        long epoch = row.whole("epoch");
        readings.add(Metric.DATABASE_SIZE_BYTES.of(), row.number("bytes"));
        readings.add(Metric.BUFFER_HITS.of(), row.number("blks_hit"), epoch);
        readings.add(Metric.BUFFER_READS.of(), row.number("blks_read"), epoch);
        readings.add(Metric.TEMP_FILES.of(), row.number("temp_files"), epoch);
        readings.add(Metric.TEMP_BYTES.of(), row.number("temp_bytes"), epoch);
        readings.add(Metric.DEADLOCKS.of(), row.number("deadlocks"), epoch);
    }
}
