package io.pgsoak.run.schedule;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.schedule.Action;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import io.pgsoak.fault.harmless.IdleTransaction;
import io.pgsoak.fault.horizon.HeldSnapshot;
import io.pgsoak.fault.throughput.BlockingLock;
import io.pgsoak.fault.vacuum.ConflictingLock;
import io.pgsoak.fault.vacuum.HighThreshold;
import io.pgsoak.fault.vacuum.TableAutovacuumOff;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** A drill's fault, caused on one of the workload's own tables. */
final class DrillDeed implements Deed {
    /** The drills that change nothing beyond a session and a table. The others need a server to throw away. */
    static final SortedMap<String, Fault> FAULTS = new TreeMap<>(Map.of(
            "held-snapshot", new HeldSnapshot(),
            "idle-transaction", new IdleTransaction(),
            "blocking-lock", new BlockingLock(),
            "conflicting-lock", new ConflictingLock(),
            "table-autovacuum-off", new TableAutovacuumOff(),
            "high-threshold", new HighThreshold()));

    private static final String BUSIEST =
            "SELECT relname FROM pg_stat_user_tables WHERE schemaname = ? AND pg_relation_filenode(relid) IS NOT NULL"
                    + " ORDER BY n_tup_upd - n_tup_hot_upd + n_tup_del DESC, n_tup_upd DESC, n_tup_ins DESC LIMIT 1";

    private final Database database;
    private final String schema;
    private final Action action;
    private @Nullable Victim stage;

    DrillDeed(Database database, String schema, Action action) {
        this.database = database;
        this.schema = schema;
        this.action = action;
    }

    @Override
    public void begin(Consumer<String> storeUndo) throws InterruptedException {
        String table = action.table();
        stage = Victim.underOwnLoad(database, schema, table != null ? table : busiest(), storeUndo);
        requireNonNull(FAULTS.get(action.text())).prepare(stage).inject();
    }

    @Override
    public void end() {
        if (stage != null) {
            stage.close();
        }
    }

    /** The table that leaves most for vacuum to do. A fault that needs none does without. */
    private String busiest() {
        try (Handle handle = database.jdbi("schedule").open()) {
            return handle.select(BUSIEST, schema).mapTo(String.class).findOne().orElse("");
        } catch (JdbiException e) {
            throw Failures.explain("Cannot find the busiest table", e);
        }
    }
}
