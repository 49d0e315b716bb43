package io.pgsoak.run.schedule;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.ActionLine;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.run.fault.Fault;
import io.pgsoak.run.fault.FaultTarget;
import io.pgsoak.run.fault.Faults;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A drill's fault, caused on one of the workload's own tables. */
final class FaultAction implements ScheduledAction {
    /** The drills that change nothing beyond a session and a table. The others need a server to throw away. */
    static final SortedMap<String, Fault> FAULTS = new TreeMap<>(Map.of(
            "held-snapshot", Faults.HELD_SNAPSHOT,
            "idle-transaction", Faults.IDLE_TRANSACTION,
            "blocking-lock", Faults.BLOCKING_LOCK,
            "conflicting-lock", Faults.CONFLICTING_LOCK,
            "table-autovacuum-off", Faults.TABLE_AUTOVACUUM_OFF,
            "high-threshold", Faults.HIGH_THRESHOLD));

    private static final String BUSIEST =
            "SELECT relname FROM pg_stat_user_tables WHERE schemaname = ? AND pg_relation_filenode(relid) IS NOT NULL"
                    + " ORDER BY n_tup_upd - n_tup_hot_upd + n_tup_del DESC, n_tup_upd DESC, n_tup_ins DESC LIMIT 1";

    private static final String NAMED =
            "SELECT schemaname, relname FROM pg_stat_user_tables WHERE schemaname = ? AND relname = ? OR schemaname || '.' || relname = ?";

    private final Database database;
    private final String schema;
    private final ActionLine action;
    private @Nullable FaultTarget target;

    FaultAction(Database database, String schema, ActionLine action) {
        this.database = database;
        this.schema = schema;
        this.action = action;
    }

    @Override
    public void begin(Consumer<String> storeUndo) throws InterruptedException {
        String table = action.table();
        List<String> name = table == null ? List.of(schema, busiest()) : find(table);
        target = FaultTarget.underOwnLoad(database, name.get(0), name.get(1), storeUndo);
        requireNonNull(FAULTS.get(action.text())).prepare(target).inject();
    }

    @Override
    public void end() {
        if (target != null) {
            target.close();
        }
    }

    /** The schema and the name of a table, which is in the workload's schema or else named with its own. */
    private List<String> find(String table) {
        return database.ask(
                        "schedule",
                        "Cannot find the table " + Format.quote(table),
                        handle -> handle.select(NAMED, schema, table, table)
                                .map((row, context) -> List.of(row.getString(1), row.getString(2)))
                                .findFirst())
                .orElseThrow(() -> SoakException.unable("There is no table " + Format.quote(table) + ".", ""));
    }

    /** The table that leaves most for vacuum to do. A fault that needs none does without. */
    private String busiest() {
        return database.ask(
                "schedule",
                "Cannot find the busiest table",
                handle -> handle.select(BUSIEST, schema)
                        .mapTo(String.class)
                        .findOne()
                        .orElse(""));
    }
}
