package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import picocli.CommandLine.Option;

/** The server looks at every file for the database's size. Where there are thousands, the last size stands for a while. */
final class DatabaseSizeSampler extends Sampler {
    private static final int MANY_RELATIONS = 5000;
    private static final Duration REST_FOR_EACH = Duration.ofMillis(2);
    /** So much WAL may have grown it by enough to matter to the guard. */
    private static final long MAX_WAL_BYTES = 64 << 20;

    private long bytes;
    private long duePosition;
    private Instant due = Instant.EPOCH;

    DatabaseSizeSampler() {
        super("database_size", Option.SETTLES);
    }

    @Override
    public void settle(SamplerConnection connection, Readings readings) {
        due = Instant.EPOCH;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow row = connection
                .rows("database_size", Map.of("due", !readings.now().isBefore(due), "position", duePosition))
                .get(0);
        if (row.number("bytes") != null) {
            long relations = row.whole("relations");
            bytes = row.whole("bytes");
            duePosition = row.whole("position") + MAX_WAL_BYTES;
            due = relations < MANY_RELATIONS
                    ? Instant.EPOCH
                    : readings.now().plus(REST_FOR_EACH.multipliedBy(relations));
        }
        readings.add(Metric.DATABASE_SIZE_BYTES.of(), bytes);
    }
}
