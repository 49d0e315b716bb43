package io.pgsoak.load.age;

import io.pgsoak.postgres.ServerVersion;
import io.pgsoak.postgres.Sql;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;

/** Vacuums and analyses the tables when autovacuum would, by a clock that is moved on by the transactions that are done. */
final class PacedVacuum {
    private static final int FIRST_THAT_SKIPS_TOAST = 14;
    private static final int FIRST_THAT_FLUSHES = 15;
    /** Stands for all tables without cost settings of their own. */
    private static final long SHARED_BUDGET = 0;

    /** A row of {@code due.sql}. */
    private record Due(
            TableRef table,
            boolean vacuum,
            boolean toast,
            boolean analyze,
            double threshold,
            long budget,
            double seconds) {}

    private final Handle handle;
    private final String schema;
    private final double napSeconds;
    private final int major;
    private final String settings;
    private final String query = Sql.file(PacedVacuum.class, "due.sql");
    /** When the vacuums so far would have ended, at their cost limit. */
    private final Map<Long, Double> busyUntil = new HashMap<>();

    private double now;
    private double nextRound;
    private long rounds;
    private long roundsBehind;

    /** Takes an empty schema for all. */
    PacedVacuum(Handle handle, String schema, double napSeconds) {
        this.handle = handle;
        this.schema = schema;
        this.napSeconds = napSeconds;
        nextRound = napSeconds;
        major = ServerVersion.of(handle).major();
        settings = Sql.text(
                handle, "SELECT jsonb_object_agg(name, setting)::text FROM pg_settings WHERE name ~ '^(auto)?vacuum_'");
    }

    /** What makes a session report its counters now. Older servers do so every half second. */
    String flushStatement() {
        return major >= FIRST_THAT_FLUSHES ? "SELECT pg_stat_force_next_flush()" : "SELECT";
    }

    void flushCounters() {
        handle.execute(flushStatement());
    }

    double secondsToRound() {
        return nextRound - now;
    }

    void advance(double seconds) {
        now += seconds;
        if (now < nextRound) {
            return;
        }
        nextRound = now + napSeconds;
        Map<Long, Double> before = Map.copyOf(busyUntil);
        boolean behind = false;
        for (Due due : look(false)) {
            if (before.getOrDefault(due.budget, 0.0) > now) {
                behind |= due.vacuum;
            } else if (due.vacuum) {
                busyUntil.put(due.budget, Math.max(now, busyUntil.getOrDefault(due.budget, 0.0)) + due.seconds);
                handle.execute("VACUUM (ANALYZE " + due.analyze
                        + (major >= FIRST_THAT_SKIPS_TOAST ? ", PROCESS_TOAST " + due.toast : "") + ") "
                        + due.table.sql());
            } else if (due.analyze) {
                handle.execute("ANALYZE " + due.table.sql());
            }
        }
        rounds++;
        roundsBehind += behind ? 1 : 0;
    }

    /** Whether the cost limit has put off a vacuum in many of the rounds. */
    boolean isThrottled() {
        return roundsBehind > rounds / 4;
    }

    /** The dead rows at which each table is vacuumed, by its OID. */
    Map<Long, Double> thresholds() {
        Map<Long, Double> thresholds = new HashMap<>();
        look(true).forEach(due -> thresholds.put(due.table.oid(), due.threshold));
        return thresholds;
    }

    /** Takes whether tables without a change are wanted too. */
    private List<Due> look(boolean all) {
        flushCounters();
        return handle.createQuery(query)
                .bind("schema", schema)
                .bind("settings", settings)
                .bind("all", all)
                .map((row, context) -> new Due(
                        new TableRef(row.getLong("oid"), row.getString("schema"), row.getString("name")),
                        row.getBoolean("vacuum"),
                        row.getBoolean("toast"),
                        row.getBoolean("analysis"),
                        row.getDouble("threshold"),
                        row.getBoolean("own_budget") ? row.getLong("oid") : SHARED_BUDGET,
                        row.getDouble("seconds")))
                .list();
    }
}
