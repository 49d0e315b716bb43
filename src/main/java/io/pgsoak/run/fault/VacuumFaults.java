package io.pgsoak.run.fault;

import java.time.Duration;
import java.util.Map;

/** The faults that keep vacuum from its work, and take more than one setting to cause. */
public final class VacuumFaults {
    private static final int SETTLED_ROWS = 800_000;
    private static final int OPEN_ROWS = 10_000;
    private static final Duration UPDATE_INTERVAL = Duration.ofMillis(250);

    private VacuumFaults() {}

    /** A two-phase commit whose second phase does not come. */
    public static Fault preparedTransaction() {
        Map<String, String> settings = Map.of("max_prepared_transactions", "2");
        return Fault.intrusive("leaves a prepared transaction, which would outlive pgsoak", settings, target -> {
            BackgroundLoad.churn(target);
            return () -> {
                target.execute("BEGIN", "SELECT pg_current_xact_id()", "PREPARE TRANSACTION 'tx1'");
                return () -> target.execute("ROLLBACK PREPARED 'tx1'");
            };
        });
    }

    /** The only autovacuum worker is taken up by a slow vacuum of another table. */
    public static Fault busyWorkers() {
        Map<String, String> settings = Map.of("autovacuum_max_workers", "1");
        return Fault.intrusive("needs a server that was started with one autovacuum worker", settings, target -> {
            BackgroundLoad.churn(target);
            // Many pages, so that its vacuum takes minutes, but too few rows for it to count as behind itself.
            String decoy = target.table("documents");
            target.execute(
                    "CREATE TABLE " + decoy + " WITH (fillfactor = 10) AS SELECT generate_series(1, 24000) AS id");
            target.execute("VACUUM ANALYZE " + decoy);
            return () -> {
                Fault.Undo limit = target.setOption(decoy, "autovacuum_vacuum_cost_limit", "1");
                Fault.Undo delay = target.setOption(decoy, "autovacuum_vacuum_cost_delay", "100");
                target.execute("DELETE FROM " + decoy + " WHERE id % 3 = 0");
                return () -> {
                    // Each waits for the vacuum's lock, at which the server cancels that vacuum.
                    delay.undo();
                    limit.undo();
                };
            };
        });
    }

    /**
     * Vacuum gets the least memory that there is, and must read a large index again each time that fills.
     *
     * <p>Before version 17 the least is 1 MB, or 175,000 dead rows. The table leaves 40,000 a second, and a pass over its
     * indexes takes seven seconds. One pass for each vacuum keeps up with that; one for each 175,000 rows cannot.
     */
    public static Fault smallMemory() {
        // Only pages that are not cached cost anything, which are those of the large index. A pass then takes as long
        // on any machine.
        Map<String, String> settings =
                Map.of("vacuum_cost_page_hit", "0", "vacuum_cost_page_miss", "1", "vacuum_cost_page_dirty", "0");
        return Fault.intrusive("changes the server's autovacuum_work_mem", settings, target -> {
            String table = target.table("entries");
            target.execute(
                    "CREATE UNLOGGED TABLE " + table + " AS SELECT id, CASE WHEN id > " + SETTLED_ROWS
                            + " THEN 0 END AS step FROM generate_series(1, " + (SETTLED_ROWS + OPEN_ROWS) + ") id",
                    // 20,000 pages, which stand in for the index of a table ten times the size.
                    "CREATE INDEX ON " + table + " (id) WITH (fillfactor = 10) WHERE step IS NULL",
                    "CREATE INDEX ON " + table + " (step) WHERE step IS NOT NULL",
                    // 3,000 pages a second.
                    "ALTER TABLE " + table
                            + " SET (autovacuum_vacuum_cost_limit = 60, autovacuum_vacuum_cost_delay = 20, vacuum_truncate = off)");
            target.execute("VACUUM ANALYZE " + table);
            target.repeat(
                    UPDATE_INTERVAL,
                    turn -> "SET enable_seqscan = off; UPDATE " + table + " SET step = step + 1 WHERE step = " + turn);
            return () -> {
                // Older versions raise this to their own least.
                Fault.Undo setting = target.set(Map.of("autovacuum_work_mem", "64kB"));
                target.restartVacuums();
                return () -> {
                    setting.undo();
                    target.restartVacuums();
                };
            };
        });
    }

    /** Tables are due for freezing every few seconds, and then autovacuum is throttled so that it cannot get round them. */
    public static Fault slowFreezing() {
        Map<String, String> settings = Map.of("autovacuum_freeze_max_age", "100000");
        return Fault.intrusive(
                "needs a server that was started with the least autovacuum_freeze_max_age", settings, target -> {
                    BackgroundLoad.useTransactionIds(target);
                    return () -> Faults.throttle(target);
                });
    }

    /** The healthy twin of {@link #slowFreezing}: tables are due as often, and autovacuum is left to freeze them. */
    public static Fault timelyFreezing() {
        Fault twin = slowFreezing();
        return new Fault(twin.settings(), twin.intrusion(), target -> {
            twin.prepare(target);
            return Fault.Injection.NOTHING;
        });
    }
}
