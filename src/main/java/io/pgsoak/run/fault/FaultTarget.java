package io.pgsoak.run.fault;

import static java.util.Objects.requireNonNull;

import io.pgsoak.os.ChildProcess;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;

/** The server that a fault works on. Closing it ends every session and process that the fault began. One thread uses it. */
public final class FaultTarget implements AutoCloseable {
    private final Database database;
    private final String schema;
    private final String busiestTable;
    private final @Nullable ThrowawayServer sandbox;
    private final List<PeriodicStatement> repeaters = new ArrayList<>();
    private final Deque<Runnable> endings = new ArrayDeque<>();
    private boolean ownLoad;
    private Consumer<String> storeUndo = sql -> {};

    /**
     * Sets the target.
     *
     * @param schema the workload's, in which faults create their tables too
     * @param busiestTable a table there without which the workload cannot go on
     * @param sandbox null on a server that is not pgsoak's
     */
    public FaultTarget(Database database, String schema, String busiestTable, @Nullable ThrowawayServer sandbox) {
        this.database = database;
        this.schema = schema;
        this.busiestTable = busiestTable;
        this.sandbox = sandbox;
    }

    /**
     * For a fault in a soak, whose own load is to suffer it.
     *
     * @param storeUndo takes the SQL that takes back a change to a table, before that is made
     */
    public static FaultTarget underOwnLoad(Database database, String schema, String table, Consumer<String> storeUndo) {
        FaultTarget target = new FaultTarget(database, schema, table, null);
        target.ownLoad = true;
        target.storeUndo = storeUndo;
        return target;
    }

    /** Whether faults are to do without load of their own. */
    boolean hasOwnLoad() {
        return ownLoad;
    }

    /** The qualified name of a table. */
    public String table(String name) {
        return Sql.identifier(schema) + "." + Sql.identifier(name);
    }

    String busiestTable() {
        return table(busiestTable);
    }

    /** The server's processes and files, for a fault that has owned up to an intrusion. */
    ThrowawayServer sandbox() {
        return requireNonNull(sandbox, "the server is not pgsoak's own");
    }

    /** Runs statements in a session of their own, which reports its counts as it ends. */
    public void execute(String... statements) {
        try (FaultSession session = new FaultSession(database)) {
            session.execute(statements);
        }
    }

    public long number(String query) {
        try (FaultSession session = new FaultSession(database)) {
            return session.number(query);
        }
    }

    void await(String what, String query) throws InterruptedException {
        try (FaultSession session = new FaultSession(database)) {
            session.await(what, query);
        }
    }

    /** Runs statements that begin a transaction, and leaves it open. */
    Fault.Undo hold(String... statements) {
        return hold(database, statements);
    }

    /** The same on another server, such as a standby. */
    Fault.Undo hold(Database where, String... statements) {
        FaultSession session = new FaultSession(where);
        endings.push(session::close);
        session.execute("SET idle_in_transaction_session_timeout = 0");
        session.execute(statements);
        return session::close;
    }

    /** Runs a statement again and again. It may differ by the turn, counted from 0. */
    PeriodicStatement repeat(Duration every, LongFunction<String> statement) {
        PeriodicStatement repeater = new PeriodicStatement(database, every, statement);
        repeaters.add(repeater);
        endings.push(repeater::close);
        return repeater;
    }

    ConnectionPool pool() {
        ConnectionPool pool = new ConnectionPool(database);
        endings.push(pool::close);
        return pool;
    }

    /** Starts a program that is scheduled apart from pgsoak. */
    ChildProcess launchApart(String... command) {
        ChildProcess process = ChildProcess.startApart(List.of(command));
        endings.push(process::close);
        return process;
    }

    /** Changes settings of the whole server, and waits until they apply. Names and values are the fault's own constants. */
    Fault.Undo set(Map<String, String> settings) throws InterruptedException {
        sandbox();
        settings.forEach((name, value) -> execute("ALTER SYSTEM SET " + name + " = '" + value + "'"));
        reload(settings.keySet(), true);
        return () -> {
            settings.keySet().forEach(name -> execute("ALTER SYSTEM RESET " + name));
            reload(settings.keySet(), false);
        };
    }

    /** Changes a storage parameter of a table. */
    Fault.Undo setOption(String table, String name, String value) {

        String before;
        try (Handle handle = database.jdbi("client").open()) {
            before = handle.select(
                            "SELECT format('SET (%I = %L)', option_name, option_value) FROM pg_class, pg_options_to_table(reloptions)"
                                    + " WHERE oid = to_regclass(?) AND option_name = ?",
                            table, name)
                    .mapTo(String.class)
                    .findOne()
                    .orElse("RESET (" + name + ")");
        } catch (JdbiException e) {
            throw Failures.explain("Cannot read the options of " + table, e);
        }
        String undo = "ALTER TABLE IF EXISTS " + table + " " + before;
        storeUndo.accept(undo);
        execute("ALTER TABLE " + table + " SET (" + name + " = " + value + ")");
        return () -> execute(undo);
    }

    /** Ends the autovacuum workers, which would otherwise finish their tables with the settings that they began with. */
    void restartVacuums() {
        sandbox();
        execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE backend_type = 'autovacuum worker'");
    }

    /** Throws if something that was to go on all the time has failed. */
    public void requireRunning() throws InterruptedException {
        for (PeriodicStatement repeater : repeaters) {
            repeater.requireRunning();
        }
    }

    @Override
    public void close() {
        while (!endings.isEmpty()) {
            endings.pop().run();
        }
    }

    private void reload(Set<String> names, boolean altered) throws InterruptedException {
        execute("SELECT pg_reload_conf()");
        for (String name : names) {
            await(
                    name + " has changed",
                    "SELECT FROM pg_settings WHERE name = '" + name
                            + "' AND (coalesce(sourcefile, '') LIKE '%postgresql.auto.conf') = " + altered);
        }
    }
}
