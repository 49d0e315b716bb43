package io.pgsoak.run.fault;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Vacuum gets the least memory that there is, and must read a large index again each time that fills.
 *
 * <p>Before version 17 the least is 1 MB, or 175,000 dead rows. The table leaves 40,000 a second, and a pass over its
 * indexes takes seven seconds. One pass for each vacuum keeps up with that; one for each 175,000 rows cannot.
 */
public final class SmallMemory implements Fault {
    private static final int SETTLED_ROWS = 800_000;
    private static final int OPEN_ROWS = 10_000;
    private static final Duration TURN = Duration.ofMillis(250);

    /** Only pages that are not cached cost anything, which are those of the large index. A pass then takes as long on any machine. */
    @Override
    public Map<String, String> settings() {
        return Map.of("vacuum_cost_page_hit", "0", "vacuum_cost_page_miss", "1", "vacuum_cost_page_dirty", "0");
    }

    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's autovacuum_work_mem");
    }

    @Override
    public Injection prepare(FaultTarget target) {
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
                TURN,
                turn -> "SET enable_seqscan = off; UPDATE " + table + " SET step = step + 1 WHERE step = " + turn);
        return () -> {
            // Older versions raise this to their own least.
            Undo setting = target.set(Map.of("autovacuum_work_mem", "64kB"));
            target.restartVacuums();
            return () -> {
                setting.undo();
                target.restartVacuums();
            };
        };
    }
}
