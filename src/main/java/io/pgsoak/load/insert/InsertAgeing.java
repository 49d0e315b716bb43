package io.pgsoak.load.insert;

import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Mix;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Begins the Insert Benchmark on the rows that its last step would have added in that time. A transaction is one batch.
 *
 * @param sequence as {@code regclass} reads it
 */
record InsertAgeing(InsertConfig config, List<PurchaseTable> tables, String sequence)
        implements AgeRules, AgeRules.BulkWriter {
    /** With the indexes that the run builds. */
    private static final double ROW_BYTES = 210;

    private static final double ROW_SECONDS = 5e-6;
    private static final long ROWS_A_STATEMENT = 100_000;

    @Override
    public @Nullable Double rate(@Nullable Double configured, int clients) {
        return config.rates().isEmpty()
                ? configured
                : Double.valueOf((double) config.rates().get(config.rates().size() - 1) * clients / config.batchRows());
    }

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
        double rows = (double) batches(Math.round(transactions)) * config.batchRows();
        return Optional.of(new Volume(rows * ROW_BYTES, rows * ROW_SECONDS));
    }

    @Override
    public List<String> shortfalls() {
        return List.of(
                "The run builds the secondary indexes, so they have their full size, but not the disorder of long use.");
    }

    @Override
    public void write(Bulk bulk) {
        long all = batches(bulk.transactions());
        long step = Math.max(1, Math.min(all / tables.size(), ROWS_A_STATEMENT / config.batchRows()));
        for (long done = 0; done < all; done += step) {
            long more = Math.min(step, all - done);
            bulk.handle()
                    .createUpdate(
                            tables.get((int) (done / step % tables.size())).ageing())
                    .bind("rows", config.batchRows())
                    .bind("sequence", sequence)
                    .bind("batches", more)
                    .execute();
            bulk.advance((double) (done + more) / (double) all, (double) more);
        }
    }

    /** Deletes hold the tables at the size of the load. */
    private long batches(long transactions) {
        return config.deletes() ? Math.min(transactions, config.rows() / config.batchRows()) : transactions;
    }
}
