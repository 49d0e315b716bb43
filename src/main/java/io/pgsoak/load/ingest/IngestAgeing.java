package io.pgsoak.load.ingest;

import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.NamedStatements;
import io.pgsoak.postgres.Sql;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Ages the readings: it writes and expires those of the last retention periods, with their times, until it meets the clock. */
record IngestAgeing(IngestConfig config, String schema) implements AgeRules, AgeRules.BulkWriter {
    /** Deletes leave the table and its indexes as they will stay after so many periods. A dropped partition leaves nothing. */
    private static final double PERIODS_WITH_DELETES = 3;

    private static final double ROW_BYTES = 150;
    private static final double ROW_SECONDS = 12e-6;
    private static final long ROWS_A_STATEMENT = 50_000;
    private static final int STATEMENTS_A_PERIOD = 20;

    @Override
    public Optional<Mix> replay(long dataSeed, int clients) {
        return Optional.empty();
    }

    @Override
    public Optional<BulkWriter> writer() {
        return Optional.of(this);
    }

    @Override
    public Optional<Volume> volume(double transactions, double rate) {
        double rows = batches(transactions, rate) * config.batchRows();
        double kept = Math.min(rows, 1.3 * retention() * rate * config.batchRows());
        return Optional.of(new Volume(kept * (ROW_BYTES + config.payloadBytes()), rows * ROW_SECONDS));
    }

    @Override
    public List<String> shortfalls() {
        return List.of(
                "Readings expire by the clock, so the table is full only for a run that follows its ageing at once.");
    }

    @Override
    public void write(Bulk bulk) {
        Handle handle = bulk.handle();
        String insert =
                NamedStatements.statements(Ingest.class, "ageing.sql", schema).get("batches");
        double rate = bulk.rate();
        double all = batches((double) bulk.transactions(), rate);
        double start = now() - all / rate;
        long step = Math.max(
                1, Math.min(ROWS_A_STATEMENT / config.batchRows(), (long) (retention() * rate / STATEMENTS_A_PERIOD)));
        // The clock moves on meanwhile. A server that cannot gain on it could not keep the rate either.
        for (long done = 0; (double) done < Math.min(2 * all, (now() - start - 1) * rate); ) {
            long last = Math.max(done, Math.min(done + step - 1, (long) ((now() - start) * rate)));
            double from = start + (double) done / rate;
            double to = start + (double) last / rate;
            for (double moment = from; config.isPartitioned() && moment <= to + 1; ) {
                moment = handle.select(
                                "SELECT extract(epoch FROM high)::float8 FROM " + Sql.identifier(schema)
                                        + ".ingest_cover(to_timestamp(?), ?)",
                                moment,
                                config.span().toSeconds())
                        .mapTo(double.class)
                        .one();
            }
            handle.createUpdate(insert)
                    .bind("start", start)
                    .bind("interval", 1 / rate)
                    .bind("first", done)
                    .bind("last", last)
                    .bind("rows", config.batchRows())
                    .bind("devices", config.devices())
                    .bind("payload", config.payloadBytes())
                    .execute();
            expire(handle, to - retention());
            bulk.advance((double) last / all, (double) (last + 1 - done));
            done = last + 1;
        }
    }

    private void expire(Handle handle, double cutoff) {
        String call = "SELECT coalesce(" + Sql.identifier(schema) + ".ingest_expire(to_timestamp(?)), 0)";
        long removed;
        do {
            removed = Sql.number(handle, call, cutoff);
        } while (removed > 0);
    }

    private double batches(double transactions, double rate) {
        return Math.min(transactions, rate * retention() * (config.isPartitioned() ? 1.25 : PERIODS_WITH_DELETES));
    }

    private double retention() {
        return (double) config.retention().toMillis() / 1000;
    }

    private static double now() {
        return (double) System.currentTimeMillis() / 1000;
    }
}
