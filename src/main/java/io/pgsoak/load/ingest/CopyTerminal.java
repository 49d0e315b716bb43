package io.pgsoak.load.ingest;

import static java.util.Objects.requireNonNull;

import io.pgsoak.load.workload.BatchSeries;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.postgres.BinaryCopy;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Copies one batch after another. A batch is the readings of neighbouring devices at one moment. */
final class CopyTerminal implements Terminal {
    private static final int COLUMNS = 9;

    private final IngestConfig config;
    private final String table;
    private final Partitions partitions;
    private final SplittableRandom random;
    private final AtomicLong written;
    private final XidLedger ledger;
    private final BatchSeries series = new BatchSeries();
    private final byte[] payload;
    private Instant lastTakenAt = Instant.EPOCH;
    private @Nullable Connection connection;

    CopyTerminal(
            IngestConfig config,
            String table,
            Partitions partitions,
            SplittableRandom random,
            AtomicLong written,
            XidLedger ledger) {
        this.ledger = ledger;
        this.config = config;
        this.table = table;
        this.partitions = partitions;
        this.random = random;
        this.written = written;
        this.payload = new byte[config.payloadBytes()];
    }

    @Override
    public void attach(Connection opened) {
        connection = opened;
        series.end();
    }

    @Override
    public int next() {
        return 0;
    }

    @Override
    public Outcome execute() throws SQLException {
        try {
            copy(requireNonNull(connection));
        } catch (SQLException e) {
            if (!config.isPartitioned() || !SqlStates.of(e).equals(SqlStates.CHECK_VIOLATION)) {
                throw e;
            }
            partitions.forgetAll();
            copy(requireNonNull(connection));
        }
        written.addAndGet(config.batchRows());
        return Outcome.COMMITTED;
    }

    private void copy(Connection open) throws SQLException {
        Instant now = Instant.now().truncatedTo(ChronoUnit.MICROS);
        if (!partitions.covers(now)) {
            partitions.cover(open, now);
        }
        // Batches expire by their times, so a series cannot go on past a step back of the clock.
        if (now.isBefore(lastTakenAt)) {
            series.end();
        }
        lastTakenAt = now;
        long batch = series.next();
        XidLedger.Mark mark = ledger.mark();
        int firstDevice = random.nextInt(config.devices());
        BinaryCopy copy = new BinaryCopy(open, table, COLUMNS);
        for (int row = 0; row < config.batchRows(); row++) {
            int device = (firstDevice + row) % config.devices() + 1;
            int temperature = random.nextInt(-4000, 6000);
            int pressure = random.nextInt(90_000, 110_000);
            int battery = random.nextInt(101);
            random.nextBytes(payload);
            for (int i = 0; i < payload.length; i++) {
                payload[i] = (byte) ('a' + (payload[i] & 15));
            }
            copy.row()
                    .timestamp(now)
                    .int8(batch)
                    .int4(config.batchRows())
                    .int4(device)
                    .int4(temperature)
                    .int4(pressure)
                    .int4(battery)
                    .int4(device + 3 * temperature + 5 * pressure + 7 * battery + payload.length)
                    .text(payload);
        }
        copy.finish();
        mark.acknowledge(true);
        series.acknowledge();
    }
}
