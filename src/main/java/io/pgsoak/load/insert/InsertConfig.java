package io.pgsoak.load.insert;

import io.pgsoak.config.ConfigNode;
import java.time.Duration;
import java.util.List;

/**
 * The keys under {@code workload.insert}.
 *
 * @param rows in all tables together, at which the load ends if it has time left
 * @param rates rows a second for each client, one for each step of queries
 */
record InsertConfig(int tables, long rows, int batchRows, List<Long> rates, boolean deletes, Duration longestStep) {
    static final String DEFAULTS = """
            insert:
              tables: 1
              rows: 10000000
              batchRows: 50
              rates: [100, 500, 1000]
              deletes: false
              longestStep: 10m
            """;

    private static final int MAX_RATES = 20;

    /** A batch has this many keys to itself. */
    static final int KEYS_A_BATCH = 10_000;

    static InsertConfig read(ConfigNode insert) {
        return new InsertConfig(
                (int) insert.whole("tables", 1, 100),
                insert.whole("rows", 1, 1_000_000_000_000L),
                (int) insert.whole("batchRows", 1, KEYS_A_BATCH),
                insert.wholes("rates", MAX_RATES, 1, 10_000_000),
                insert.flag("deletes"),
                insert.duration("longestStep", Duration.ofSeconds(1), Duration.ofDays(3650)));
    }
}
