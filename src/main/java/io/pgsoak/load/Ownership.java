package io.pgsoak.load;

import com.google.common.collect.Lists;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.slf4j.LoggerFactory;

/**
 * Tells what pgsoak created in a schema from what it did not. Each of its objects has a comment that names the object,
 * which survives a dump and restore, and does not fit a copy or a table that was renamed to keep it.
 */
record Ownership(String schema) {
    private static final String MARK = "Created by pgsoak, and removed by pgsoak drop: ";
    private static final String SCHEMA_MARK = MARK + "this schema";

    /** Others may have come to use one of these, which then stays. */
    private static final Set<String> SHARED = Set.of("EXTENSION", "SCHEMA");

    /**
     * An object.
     *
     * @param kind the word for it in {@code DROP}
     * @param name with its schema, if that is another
     * @param reference its qualified name, with the argument types of a routine
     * @param part whether it belongs to another object, and is dropped with that
     * @param atHome whether it is in the schema
     */
    record Item(long oid, String kind, String name, String reference, boolean part, boolean atHome, boolean ours) {
        boolean isTable() {
            return kind.equals("TABLE");
        }

        boolean isRoutine() {
            return kind.equals("ROUTINE");
        }
    }

    /** What is in the schema, and ours elsewhere. */
    List<Item> list(Handle handle) {
        return list(handle, Set.of(), false);
    }

    /** With them, the objects that have some OIDs, and perhaps any that this transaction may have created. */
    List<Item> list(Handle handle, Set<Long> oids, boolean recent) {
        return handle.createQuery(Sql.file(Ownership.class, "objects.sql"))
                .bindMap(Map.of(
                        "schema", schema, "mark", MARK, "suffix", suffix(), "oids", Sql.array(oids), "recent", recent))
                .map((row, context) -> {
                    String within = row.getString("schema");
                    String own = row.getString("name");
                    boolean atHome = schema.equals(within);
                    String name = atHome || within == null ? own : within + "." + own;
                    return new Item(
                            row.getLong("oid"),
                            row.getString("kind"),
                            name,
                            within == null
                                    ? own
                                    : Sql.identifier(within) + "." + Sql.identifier(own) + row.getString("arguments"),
                            row.getBoolean("part"),
                            atHome,
                            markOf(name, atHome).equals(row.getString("comment")));
                })
                .list();
    }

    private String markOf(String name, boolean atHome) {
        return MARK + name + (atHome ? "" : suffix());
    }

    private String suffix() {
        return ", with the schema " + schema;
    }

    /** Refuses to go on if a name that is needed belongs to something else. */
    void requireFree(Handle handle, Set<String> names, Set<String> indexNames) {
        List<Item> items = list(handle);
        boolean indexesAreOurs = items.stream().anyMatch(Item::ours);
        for (Item item : items) {
            if (!item.ours()
                    && (names.contains(item.name()) || (!indexesAreOurs && indexNames.contains(item.name())))) {
                throw SoakException.badInput(
                        Format.oneLine(schema) + "." + item.name() + " exists, and pgsoak did not create it.",
                        "pgsoak leaves it alone. Choose another schema with --set target.schema=NAME.");
            }
        }
    }

    void createSchemaIfAbsent(Handle handle) {
        if (schemaComment(handle).isEmpty()) {
            handle.execute("CREATE SCHEMA " + Sql.identifier(schema));
            handle.execute("COMMENT ON SCHEMA " + Sql.identifier(schema) + " IS '" + SCHEMA_MARK + "'");
        }
    }

    /** Creates a table or a routine, and marks it. The name must need no quoting. */
    void create(Handle handle, String kind, String name, String statement) {
        // Not through Jdbi, which would take the colons in a routine's body for parameters.
        try (Statement plain = handle.getConnection().createStatement()) {
            plain.execute(statement);
            plain.execute(
                    "COMMENT ON " + kind + " " + Sql.identifier(schema) + "." + name + " IS '" + MARK + name + "'");
        } catch (SQLException e) {
            throw Failures.explain("Cannot create " + Format.oneLine(schema) + "." + name, e);
        }
    }

    void mark(Handle handle, Item item) throws SQLException {
        Workload.Work.of("COMMENT ON " + item.kind() + " " + item.reference() + " IS "
                        + Sql.literal(markOf(item.name(), item.atHome())))
                .run(handle.getConnection());
    }

    /** Drops those of our objects that pass a test, in a transaction, and returns them. Nothing cascades. */
    List<Item> drop(Handle handle, Predicate<Item> which) {
        Supplier<List<Item>> remaining = () -> list(handle).stream()
                .filter(item -> item.ours() && !item.part())
                .filter(which)
                .toList();
        List<Item> dropped = new ArrayList<>(remaining.get());
        freeForeignParts(handle, dropped);
        for (List<Item> left = List.copyOf(dropped); !left.isEmpty(); left = remaining.get()) {
            Optional<JdbiException> refusal = dropSome(handle, left);
            if (refusal.isPresent() && !left.stream().allMatch(item -> SHARED.contains(item.kind()))) {
                throw refusal.get();
            }
            if (refusal.isPresent()) {
                left.forEach(
                        item -> execute(handle, "COMMENT ON " + item.kind() + " " + item.reference() + " IS NULL"));
                dropped.removeAll(left);
            }
        }
        return dropped;
    }

    /** Drops as many of some tables as nothing depends on, in transactions that each have room for their locks. */
    void dropInBatches(Handle handle, List<Item> tables, int batch) {
        handle.useTransaction(transaction -> freeForeignParts(transaction, tables));
        handle.select(
                        "SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) FROM pg_constraint WHERE contype = 'f' AND conparentid = 0 AND conrelid = ANY (CAST(? AS oid[]))",
                        Sql.array(Lists.transform(tables, Item::oid)))
                .mapTo(String.class)
                .list()
                .forEach(statement -> execute(handle, statement));
        for (boolean partitions : List.of(true, false)) {
            Lists.partition(
                            tables.stream()
                                    .filter(table -> table.part() == partitions)
                                    .toList(),
                            batch)
                    .forEach(some -> handle.useTransaction(transaction -> attempt(transaction, some)));
        }
    }

    private void freeForeignParts(Handle handle, List<Item> items) {
        for (String statement : handle.createQuery(Sql.file(Ownership.class, "foreign_parts.sql"))
                .bind("mark", MARK)
                .bind("suffix", suffix())
                .bindArray("oids", Long.class, Lists.transform(items, Item::oid))
                .mapTo(String.class)
                .list()) {
            LoggerFactory.getLogger(Ownership.class)
                    .warn("Keeping what pgsoak did not create: {}", Format.oneLine(statement));
            execute(handle, statement);
        }
    }

    /**
     * A user's objects may depend on each other in any order, so each kind is tried together, and then each alone. Returns why
     * none could be dropped.
     */
    private static Optional<JdbiException> dropSome(Handle handle, List<Item> items) {
        List<Item> ordered = items.stream()
                .sorted(Comparator.comparing(item -> SHARED.contains(item.kind())))
                .toList();
        List<List<Item>> attempts = new ArrayList<>(ordered.stream()
                .filter(item -> !item.kind().matches("CAST|OPERATOR FAMILY|EVENT TRIGGER"))
                .collect(Collectors.groupingBy(Item::kind, LinkedHashMap::new, Collectors.toList()))
                .values());
        ordered.forEach(item -> attempts.add(List.of(item)));
        Optional<JdbiException> first = Optional.empty();
        for (List<Item> together : attempts) {
            Optional<JdbiException> refusal = attempt(handle, together);
            if (refusal.isEmpty()) {
                return refusal;
            }
            first = first.or(() -> refusal);
        }
        return first;
    }

    private static Optional<JdbiException> attempt(Handle handle, List<Item> items) {
        handle.savepoint("attempt");
        try {
            execute(
                    handle,
                    "DROP " + items.get(0).kind() + " IF EXISTS "
                            + items.stream().map(Item::reference).collect(Collectors.joining(", ")));
            handle.releaseSavepoint("attempt");
            return Optional.empty();
        } catch (JdbiException e) {
            if (!SqlStates.of(e).equals(SqlStates.DEPENDENT_OBJECTS)) {
                throw e;
            }
            handle.rollbackToSavepoint("attempt");
            return Optional.of(e);
        }
    }

    /** Not through Jdbi, which would take an operator's name for a parameter. */
    private static void execute(Handle handle, String statement) {
        try {
            Workload.Work.of(statement).run(handle.getConnection());
        } catch (SQLException e) {
            throw new UnableToExecuteStatementException(e, null);
        }
    }

    /** Drops the schema if we created it and nothing is left in it. Must not be called in a transaction. */
    boolean dropSchemaIfOursAndEmpty(Handle handle) {
        if (!schemaComment(handle).orElse("").equals(SCHEMA_MARK)) {
            return false;
        }
        try {
            handle.execute("DROP SCHEMA " + Sql.identifier(schema));
            return true;
        } catch (JdbiException e) {
            if (SqlStates.of(e).equals(SqlStates.DEPENDENT_OBJECTS)) {
                return false;
            }
            throw e;
        }
    }

    private Optional<String> schemaComment(Handle handle) {
        return handle.select(
                        "SELECT coalesce(obj_description(oid, 'pg_namespace'), '') FROM pg_namespace WHERE nspname = ?",
                        schema)
                .mapTo(String.class)
                .findOne();
    }
}
