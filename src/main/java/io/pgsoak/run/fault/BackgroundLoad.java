package io.pgsoak.run.fault;

import java.time.Duration;

/**
 * Load beside the workload, from the start of a run. A light workload would take hours to leave the dead rows, the WAL
 * or the transaction ids that show a fault; these do it in seconds, and cheaply. A healthy server keeps up with each.
 */
public final class BackgroundLoad {
    /** The table that {@link #churn} creates. */
    public static final String CHURNED = "tallies";

    private static final Duration TURN = Duration.ofMillis(500);
    private static final int ROWS = 50_000;
    private static final int ROWS_A_TURN = 1000;
    private static final int WAL_BYTES_A_TURN = 3 << 19;
    private static final int IDS_A_TURN = 2000;

    private BackgroundLoad() {}

    /** Leaves 2,000 dead rows a second, and returns their table. The column is indexed, so only vacuum removes them. */
    static String churn(FaultTarget target) {
        if (target.hasOwnLoad()) {
            return target.busiestTable();
        }
        String table = target.table(CHURNED);
        target.execute(
                "CREATE TABLE " + table + " AS SELECT id, 0 AS total FROM generate_series(0, " + (ROWS - 1) + ") id",
                "ALTER TABLE " + table + " ADD PRIMARY KEY (id)",
                "CREATE INDEX ON " + table + " (total)");
        target.execute("VACUUM ANALYZE " + table);
        target.repeat(TURN, turn -> {
            long first = turn * ROWS_A_TURN % ROWS;
            return "UPDATE " + table + " SET total = total + 1 WHERE id >= " + first + " AND id < "
                    + (first + ROWS_A_TURN);
        });
        return table;
    }

    /** Writes 3 MB of WAL a second. */
    static void writeWal(FaultTarget target) {
        target.repeat(
                TURN, turn -> "SELECT pg_logical_emit_message(false, 'app', repeat('x', " + WAL_BYTES_A_TURN + "))");
    }

    /** Uses 4,000 transaction ids a second. They go to subtransactions, which do not count as throughput. */
    static void useTransactionIds(FaultTarget target) {
        target.repeat(
                TURN,
                turn -> "DO $$ BEGIN FOR i IN 1.." + IDS_A_TURN
                        + " LOOP BEGIN PERFORM pg_logical_emit_message(true, 'app', ''); EXCEPTION WHEN raise_exception THEN NULL; END; END LOOP; END $$");
    }
}
