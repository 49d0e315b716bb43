package io.pgsoak.load;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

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
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.LoggerFactory;

/**
 * Tells what pgsoak created in a schema from what it did not. Each of its objects has a comment that names the object,
 * which survives a dump and restore, and does not fit a copy or a table that was renamed to keep it.
 */
record Ownership(String schema) {
    private static final String MARK = "Created by pgsoak, and removed by pgsoak drop: ";
    private static final String SCHEMA_MARK = MARK + "this schema";

    /**
     * An object in the schema.
     *
     * @param kind the word for it in {@code DROP}
     * @param reference its qualified name, with the argument types of a routine
     * @param part whether it belongs to another object, and is dropped with that
     */
    record Item(long oid, String kind, String name, String reference, boolean part, boolean ours) {
        boolean isTable() {
            return kind.equals("TABLE");
        }

        boolean isRoutine() {
            return kind.equals("ROUTINE");
        }
    }

    List<Item> list(Handle handle) {
        return handle.createQuery(Sql.file(Ownership.class, "objects.sql"))
                .bind("schema", schema)
                .map((row, context) -> {
                    String name = row.getString("name");
                    String reference = Sql.identifier(schema) + "." + Sql.identifier(name) + row.getString("arguments");
                    return new Item(
                            row.getLong("oid"),
                            row.getString("kind"),
                            name,
                            reference,
                            row.getBoolean("part"),
                            (MARK + name).equals(row.getString("comment")));
                })
                .list();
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
                        + Sql.text(handle, "SELECT quote_literal(?)", MARK + item.name()))
                .run(handle.getConnection());
    }

    /** Drops those of our objects that pass a test, in a transaction, and returns them. Nothing cascades. */
    List<Item> drop(Handle handle, Predicate<Item> which) {
        Supplier<List<Item>> remaining = () -> list(handle).stream()
                .filter(item -> item.ours() && !item.part())
                .filter(which)
                .toList();
        List<Item> toDrop = remaining.get();
        for (String statement : handle.createQuery(Sql.file(Ownership.class, "foreign_parts.sql"))
                .bind("mark", MARK)
                .bindArray("oids", Long.class, Lists.transform(toDrop, Item::oid))
                .mapTo(String.class)
                .list()) {
            LoggerFactory.getLogger(Ownership.class)
                    .warn("Keeping what pgsoak did not create: {}", Format.oneLine(statement));
            try {
                Workload.Work.of(statement).run(handle.getConnection());
            } catch (SQLException e) {
                throw Failures.explain("Cannot free a partition or a sequence that pgsoak did not create", e);
            }
        }
        for (List<Item> left = toDrop; !left.isEmpty(); left = remaining.get()) {
            dropSome(handle, left);
        }
        return toDrop;
    }

    /** A user's objects may depend on each other in any order, so each kind is tried together, and then each alone. */
    private static void dropSome(Handle handle, List<Item> items) {
        List<List<Item>> attempts = new ArrayList<>(items.stream()
                .collect(Collectors.groupingBy(Item::kind, TreeMap::new, Collectors.toList()))
                .values());
        items.forEach(item -> attempts.add(List.of(item)));
        JdbiException first = null;
        for (List<Item> attempt : attempts) {
            handle.savepoint("attempt");
            try {
                handle.execute("DROP " + attempt.get(0).kind() + " "
                        + attempt.stream().map(Item::reference).collect(Collectors.joining(", ")));
                handle.releaseSavepoint("attempt");
                return;
            } catch (JdbiException e) {
                if (!SqlStates.of(e).equals(SqlStates.DEPENDENT_OBJECTS)) {
                    throw e;
                }
                handle.rollbackToSavepoint("attempt");
                first = requireNonNullElse(first, e);
            }
        }
        throw requireNonNull(first);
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
