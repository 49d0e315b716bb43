package io.pgsoak.load.insert;

import io.pgsoak.config.Allowed;
import java.time.Duration;
import java.util.List;

/**
 * The keys under {@code workload.insert}.
 *
 * @param rows in all tables together, at which the load ends if it has time left
 * @param rates rows a second for each client, one for each step of queries
 */
record InsertConfig(
        @Allowed(min = "1", max = "100") int tables,
        @Allowed(min = "1", max = "1000000000000") long rows,
        @Allowed(min = "1", max = "" + KEYS_A_BATCH) int batchRows,
        @Allowed(maxItems = 20, min = "1", max = "10000000") List<Long> rates,
        boolean deletes,
        @Allowed(min = "1s", max = "3650d") Duration longestStep) {
    static final String DEFAULTS = """
            insert:
              tables: 1
              rows: 10000000
              batchRows: 50
              rates: [100, 500, 1000]
              deletes: false
              longestStep: 10m
            """;

    /** A batch has this many keys to itself. */
    static final int KEYS_A_BATCH = 10_000;
}
