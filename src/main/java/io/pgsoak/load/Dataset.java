package io.pgsoak.load;

import com.google.common.base.Suppliers;
import com.google.common.collect.Lists;
import io.pgsoak.load.age.AgeLabel;
import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.DatasetMetadata;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Citus;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A workload's data in one schema of one database. */
public final class Dataset {
    private static final Logger LOG = LoggerFactory.getLogger(Dataset.class);

    private static final int TABLES_A_VACUUM = 100;

    /** Hears how far the set-up of a run has come. */
    @FunctionalInterface
    public interface Progress {
        void show(String stage, double done);

        /** Hears why it cannot go on just now. */
        default void waiting(String why) {}
    }

    /**
     * Data that is ready for a run.
     *
     * @param seed what it was generated from
     * @param loadedNow false if it was already there
     */
    public record Ready(long seed, boolean loadedNow) {}

    /** What {@link #drop} removed. The others are views, types and the like. */
    public record Dropped(List<String> tables, List<String> routines, List<String> others, boolean schema) {}

    private final Database database;
    private final String schema;
    private final Supplier<Workload> workload;
    private final Supplier<Schema> definition;
    private final Ownership ownership;
    private final SchemaLocks locks;
    private final SchemaObjects contents;

    public Dataset(Database database, String schema, Workload workload) {
        this.database = database;
        this.schema = schema;
        this.workload =
                Suppliers.memoize(() -> Citus.databases(database).isEmpty() ? workload : workload.distributed());
        this.definition = Suppliers.memoize(() -> workload().schema());
        this.ownership = new Ownership(schema);
        this.locks = new SchemaLocks(database, schema);
        this.contents = new SchemaObjects(schema, definition, ownership, locks::where);
    }

    public Database database() {
        return database;
    }

    /** The workload in the form that suits this target, which may be a cluster. */
    public Workload workload() {
        return workload.get();
    }

    public DataAge age() {
        return new DataAge(this, locks, ownership);
    }

    /** That workload's. */
    public Schema schema() {
        return definition.get();
    }

    /** Does steps of the load with that seed that another pgsoak has under way, and returns how many; empty if there is none. */
    public OptionalLong help(long seed) throws InterruptedException {
        Predicate<Handle> underWay = handle -> DatasetMetadata.read(handle, schema)
                .filter(label -> !label.complete()
                        && label.seed() == seed
                        && label.size().equals(schema().size()))
                .isPresent();
        try (SetUpSessions sessions =
                new SetUpSessions(database, schema().rows().workers())) {
            return sessions.one(underWay::test)
                    ? OptionalLong.of(new Loader(sessions, schema, (stage, done) -> {}).help(schema(), seed, underWay))
                    : OptionalLong.empty();
        } catch (JdbiException e) {
            // The tables of a load are not there before it begins, and that of its steps is gone when it ends.
            if (SqlStates.isUndefined(e)) {
                return OptionalLong.empty();
            }
            throw Failures.explain("Cannot load data into " + locks.where(), e);
        }
    }

    /** Whether the data is complete, and was generated from that seed. */
    public boolean isLoadedFrom(long seed) {
        return database.ask("set-up", "Cannot read " + locks.where(), this::loaded)
                .filter(label -> label.seed() == seed)
                .isPresent();
    }

    /** Loads the data unless it is there and complete. */
    public Ready prepare(long seed, Progress progress) throws InterruptedException {
        try (Handle guard = locks.forChange();
                SetUpSessions sessions =
                        new SetUpSessions(database, schema().rows().workers())) {
            requireWritable(guard);
            Optional<DatasetMetadata> found = contents.label(guard);
            if (found.isPresent() && found.get().complete() && !age().isCutShort(guard)) {
                contents.reuse(guard, found.get());
                return new Ready(found.get().seed(), false);
            }
            if (found.isPresent()) {
                LOG.info(
                        found.get().complete()
                                ? "An earlier ageing was cut short; loading the data again."
                                : "An earlier load was interrupted; starting it again.");
            }
            found.ifPresent(unused -> contents.dropMany(guard));
            guard.useTransaction(transaction -> contents.create(transaction, seed));
            new Loader(sessions, schema, progress).load(schema(), seed);
            for (List<String> tables : Lists.partition(complete(guard, sessions, seed, progress), TABLES_A_VACUUM)) {
                sessions.one(handle -> handle.execute("VACUUM (FREEZE, ANALYZE) " + String.join(", ", tables)));
            }
            locks.release(guard);
            return new Ready(seed, true);
        } catch (JdbiException e) {
            throw Failures.explain("Cannot load the data into " + locks.where(), e);
        }
    }

    /** A set-up that is wrong leaves nothing behind. */
    private List<String> complete(Handle guard, SetUpSessions sessions, long seed, Progress progress)
            throws InterruptedException {
        try {
            return sessions.one(handle -> handle.inTransaction(
                    transaction -> contents.complete(transaction, seed, database.jdbi("set-up"), progress)));
        } catch (SoakException e) {
            if (e.kind() == SoakException.Kind.BAD_INPUT) {
                dropAll(guard);
            }
            throw e;
        }
    }

    /** The data that was loaded from a seed; empty if it has been dropped since. It loads nothing. */
    public Optional<Ready> resume(long seed) {
        try (Handle guard = locks.forChange()) {
            requireWritable(guard);
            Optional<DatasetMetadata> found =
                    contents.label(guard).filter(label -> label.complete() && label.seed() == seed);
            found.ifPresent(label -> contents.reuse(guard, label));
            return found.map(label -> new Ready(seed, false));
        } catch (JdbiException e) {
            throw Failures.explain("Cannot read " + locks.where(), e);
        }
    }

    /** Holds what was acknowledged against the server. */
    public void compare(CommitLedger ledger) throws InterruptedException {
        try (SetUpSessions sessions = new SetUpSessions(database, OptionalInt.empty())) {
            sessions.one(handle -> {
                requireWritable(handle);
                try (Statement statement = handle.getConnection().createStatement()) {
                    ledger.compare(statement);
                    return ledger;
                } catch (SQLException e) {
                    throw new UnableToExecuteStatementException(e, null);
                }
            });
        } catch (JdbiException e) {
            throw Failures.explain("Cannot look for lost commits in " + database.place(), e);
        }
    }

    /** Does the workload's {@link Schema#reset}, if it has one. */
    public void reset() {
        Optional.ofNullable(schema().reset()).ifPresent(work -> {
            try (Handle guard = locks.forChange()) {
                locks.requireUnused(guard);
                guard.useTransaction(transaction -> {
                    work.run(transaction.getConnection());
                    AgeLabel.remove(transaction, schema);
                });
            } catch (JdbiException | SQLException e) {
                throw Failures.explain("Cannot empty the tables in " + locks.where(), e);
            }
        });
    }

    /** Marks the data as in use, so that no pgsoak drops it. */
    public InUseLock use() {
        return new InUseLock(locks);
    }

    /** Whether pgsoak has anything in the schema. */
    public boolean exists() {
        return !database.ask("set-up", "Cannot read " + locks.where(), contents::ourNames)
                .isEmpty();
    }

    /** Whether the workload has tables, and all of them are in the schema. */
    public boolean isConfined() {
        return !schema().isEmpty()
                && database.ask("set-up", "Cannot read " + locks.where(), ownership::list).stream()
                        .noneMatch(item -> item.isTable() && !item.atHome());
    }

    /** Rebuilds every table without its bloat. */
    public void compact() throws InterruptedException {
        try (Handle guard = locks.forChange();
                SetUpSessions sessions = new SetUpSessions(database, OptionalInt.empty())) {
            locks.requireUnused(guard);
            for (Ownership.Item item : ownership.list(guard)) {
                if (item.ours() && item.isTable() && !item.part()) {
                    sessions.one(handle -> handle.execute("VACUUM (FULL, ANALYZE) " + item.reference()));
                }
            }
        } catch (JdbiException e) {
            throw Failures.explain("Cannot compact the data in " + locks.where(), e);
        }
    }

    /** Empty unless a load of this workload has been completed, of whatever size, and so has any ageing. */
    private Optional<DatasetMetadata> loaded(Handle handle) {
        return contents.label(handle)
                .filter(label -> label.complete() && label.workload().equals(schema().type()))
                .filter(label -> AgeLabel.read(handle, schema)
                        .filter(age -> age.aged() == null)
                        .isEmpty());
    }

    /** Checks every condition. Each is one statement with one snapshot, so load may go on meanwhile. */
    public Consistency verify() throws InterruptedException {
        try (SetUpSessions sessions = new SetUpSessions(database, OptionalInt.empty())) {
            if (sessions.one(this::loaded).isEmpty()) {
                throw SoakException.unable(
                        "There is no completely loaded data of " + schema().type() + " in " + locks.where() + ".",
                        "Run 'pgsoak load' first, or check the URL, --workload and target.schema.");
            }
            List<Function<Handle, Consistency.Check>> checks = new ArrayList<>();
            workload().conditions().forEach(condition -> checks.add(handle -> check(handle, condition)));
            return new Consistency(sessions.all(checks, done -> {}));
        } catch (JdbiException e) {
            throw Failures.explain("Cannot check the data in " + locks.where(), e);
        }
    }

    /** The same at the end of a run, which then notes what later checks are to expect. */
    public Consistency verifyAndNote() throws InterruptedException {
        Consistency consistency = verify();
        try (SetUpSessions sessions = new SetUpSessions(database, OptionalInt.empty())) {
            for (Workload.Condition condition : workload().conditions()) {
                String note = condition.note();
                if (note != null && consistency.passed()) {
                    sessions.one(handle -> handle.execute(note));
                }
            }
        } catch (JdbiException e) {
            LOG.warn("Cannot note the last batches in {}: {}.", locks.where(), Failures.describe(e));
        }
        return consistency;
    }

    /** Removes what pgsoak created, all of it or none unless it has over a thousand tables. */
    public Dropped drop() {
        try (Handle guard = locks.forChange()) {
            locks.requireUnused(guard);
            return dropAll(guard);
        } catch (JdbiException e) {
            throw Failures.explain("Cannot drop the data in " + locks.where(), e);
        }
    }

    private Dropped dropAll(Handle guard) {
        Set<Ownership.Item> items = new LinkedHashSet<>(contents.dropMany(guard));
        items.addAll(guard.inTransaction(contents::dropAll));
        return new Dropped(
                items.stream()
                        .filter(Ownership.Item::isTable)
                        .map(Ownership.Item::name)
                        .toList(),
                items.stream()
                        .filter(Ownership.Item::isRoutine)
                        .map(Ownership.Item::name)
                        .toList(),
                items.stream()
                        .filter(item -> !item.isTable() && !item.isRoutine())
                        .map(Ownership.Item::name)
                        .toList(),
                ownership.dropSchemaIfOursAndEmpty(guard));
    }

    private void requireWritable(Handle handle) {
        if (Sql.isTrue(handle, "SELECT current_setting('transaction_read_only')::boolean")) {
            throw SoakException.notNow(
                    database.place() + " is a standby or is read-only.",
                    "Point the URL at a primary that accepts writes.");
        }
    }

    /** Whether rows have been purged is asked in the same snapshot, since the first purge may come at any moment. */
    private Consistency.Check check(Handle handle, Workload.Condition condition) {
        String applies = condition.untilPurge()
                ? "(SELECT NOT bool_or(purged) FROM " + DatasetMetadata.table(schema) + ")"
                : "true";
        // Citus would gather the rows from its nodes before it found that they are not wanted.
        if (!Sql.isTrue(handle, "SELECT " + applies)) {
            return new Consistency.Check(condition.name(), condition.rule(), null, null);
        }
        return handle.createQuery(condition.count(applies))
                .map((row, context) -> new Consistency.Check(
                        condition.name(),
                        condition.rule(),
                        row.getBoolean(1) ? Long.valueOf(row.getLong(2)) : null,
                        row.getString(3)))
                .one();
    }
}
