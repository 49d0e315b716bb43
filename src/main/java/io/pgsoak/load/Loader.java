package io.pgsoak.load;

import com.google.common.collect.Lists;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Sql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;

/** Fills empty tables, builds their indexes and vacuums them, each stage in parallel. */
final class Loader {
    /** Lists the steps that are done. It exists only during a load. */
    static final String STEPS_TABLE = "pgsoak_load_steps";

    private final SetUpSessions sessions;
    private final String schema;
    private final Dataset.Progress progress;

    Loader(SetUpSessions sessions, String schema, Dataset.Progress progress) {
        this.sessions = sessions;
        this.schema = Sql.identifier(schema);
        this.progress = progress;
    }

    static String createStepsTable(String schema) {
        return "CREATE TABLE " + Sql.identifier(schema) + "." + STEPS_TABLE + " (name text PRIMARY KEY)";
    }

    void load(Schema definition, long seed) throws InterruptedException {
        stage("Loading rows", definition.rows().steps().apply(seed), this::once);
        stage("Building indexes", statements(definition.indexes()), this::once);
        // On new connections: a backend that loads a table and then analyses it leaves its live rows counted twice.
        Map<String, String> vacuums = new LinkedHashMap<>();
        definition
                .tables()
                .keySet()
                .forEach(table -> vacuums.put(table, "VACUUM (FREEZE, ANALYZE) " + schema + "." + table));
        stage("Vacuuming", statements(vacuums), Loader::perform);
    }

    /**
     * Fills the tables beside the pgsoak that loads them, from the other end, and returns how many steps it did.
     *
     * @param ours whether the load that is under way is still the one with that seed
     */
    long help(Schema definition, long seed, Predicate<Handle> ours) throws InterruptedException {
        List<Function<Handle, Boolean>> work = new ArrayList<>();
        for (Workload.Step step : Lists.reverse(definition.rows().steps().apply(seed))) {
            work.add(handle -> handle.inTransaction(transaction -> {
                boolean mine = Sql.isTrue(
                                transaction,
                                "SELECT pg_try_advisory_xact_lock(hashtext('pgsoak step'), hashtext(?))",
                                schema + step.name())
                        && claim(transaction, step);
                if (mine && !ours.test(transaction)) {
                    throw SoakException.unable("Another load has taken the place of this one.", "");
                }
                if (mine) {
                    perform(transaction, step);
                }
                return mine;
            }));
        }
        return sessions.all(work, done -> {}).stream().filter(done -> done).count();
    }

    private void stage(String title, List<Workload.Step> steps, BiConsumer<Handle, Workload.Step> how)
            throws InterruptedException {
        if (steps.isEmpty()) {
            return;
        }
        double total = steps.stream().mapToLong(Workload.Step::weight).sum();
        AtomicLong done = new AtomicLong();
        progress.show(title, 0);
        List<Function<Handle, Long>> work = new ArrayList<>();
        for (Workload.Step step : steps) {
            work.add(handle -> {
                how.accept(handle, step);
                return step.weight();
            });
        }
        sessions.all(work, weight -> progress.show(title, (double) done.addAndGet(weight) / total));
    }

    /**
     * A connection may be cut after the commit and before its answer, so a step notes in its own transaction that it is
     * done.
     */
    private void once(Handle handle, Workload.Step step) {
        handle.useTransaction(transaction -> {
            if (claim(transaction, step)) {
                perform(transaction, step);
            }
        });
    }

    /** Whether the step is still to do. It waits for whoever is at it. */
    private boolean claim(Handle transaction, Workload.Step step) {
        // A crash loses nothing that matters: the commit that ends the load flushes all before it.
        transaction.execute("SET LOCAL synchronous_commit = off");
        return transaction.execute(
                        "INSERT INTO " + schema + "." + STEPS_TABLE + " VALUES (?) ON CONFLICT DO NOTHING", step.name())
                == 1;
    }

    private static void perform(Handle handle, Workload.Step step) {
        try {
            step.work().run(handle.getConnection());
        } catch (SQLException e) {
            try {
                // A connection that is left in the middle of a COPY would wait for ever on the rollback.
                handle.getConnection().abort(Runnable::run);
            } catch (SQLException aborting) {
                e.addSuppressed(aborting);
            }
            throw new UnableToExecuteStatementException(e, null);
        }
    }

    private static List<Workload.Step> statements(Map<String, String> byName) {
        return byName.entrySet().stream()
                .map(named -> new Workload.Step(named.getKey(), 1, Workload.Work.of(named.getValue())))
                .toList();
    }
}
