package io.pgsoak.load;

import io.pgsoak.load.workload.DatasetMetadata;
import io.pgsoak.load.workload.Distribution;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.load.workload.SetUp;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Texts;
import io.pgsoak.postgres.Citus;
import io.pgsoak.postgres.Sql;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * The tables, routines and label that pgsoak keeps in a schema. The caller holds the {@link SchemaLocks}.
 *
 * @param where the schema and its server, for messages
 */
record SchemaObjects(String schema, Supplier<Schema> definition, Ownership ownership, Supplier<String> where) {
    /** Without its target, that command would go to the private server. */
    static final String DROP = "'pgsoak drop' and the same CONFIG or --url";

    private static final int MAX_TABLES_A_TRANSACTION = 1000;

    Optional<DatasetMetadata> label(Handle handle) {
        return ourNames(handle).contains(DatasetMetadata.TABLE)
                ? DatasetMetadata.read(handle, schema)
                : Optional.empty();
    }

    Set<String> ourNames(Handle handle) {
        return ownership.list(handle).stream()
                .filter(Ownership.Item::ours)
                .map(Ownership.Item::name)
                .collect(Collectors.toSet());
    }

    /** Refuses data that is not what was asked for, and brings the routines up to date. */
    void reuse(Handle handle, DatasetMetadata label) {
        if (label.format() > DatasetMetadata.FORMAT) {
            throw SoakException.unable(
                    "The data in " + where.get() + " was loaded by a newer pgsoak.",
                    "Upgrade pgsoak, or choose another schema with --set target.schema=NAME.");
        }
        boolean sameWorkload = label.workload().equals(definition.get().type());
        if (!sameWorkload || !label.size().equals(definition.get().size())) {
            String wanted = sameWorkload ? "size" : "workload";
            throw SoakException.badInput(
                    "The data in " + where.get() + " is " + Format.oneLine(label.workload() + " with " + label.size())
                            + ", not " + definition.get().type() + " with "
                            + definition.get().size() + ".",
                    "Ask for the " + wanted + " that is there, remove the data with " + DROP
                            + ", or choose another schema with --set target.schema=NAME.");
        }
        requireFreeNames(handle);
        if (!handle.select("SELECT jsonb_exists(to_jsonb(label), 'last_batches') FROM " + DatasetMetadata.table(schema)
                        + " label")
                .mapTo(boolean.class)
                .first()) {
            // Release 0.1.0 made the table without it.
            handle.execute("ALTER TABLE " + DatasetMetadata.table(schema) + " ADD COLUMN last_batches bigint[]");
        }
        Set<String> ours = ourNames(handle);
        for (String table : definition.get().tables().keySet()) {
            if (!ours.contains(table)) {
                throw SoakException.unable(
                        "The table " + table + " is missing from " + where.get() + ".",
                        "Remove the rest with " + DROP + "; the next run loads the data again.");
            }
        }
        // A run that needs no routines leaves them to one that does, which may be under way.
        if (!definition.get().routines().isEmpty()
                && (!label.routines().equals(routinesDigest())
                        || !ours.containsAll(definition.get().routines().keySet()))) {
            handle.useTransaction(transaction -> {
                ownership.drop(transaction, Ownership.Item::isRoutine);
                createRoutines(transaction);
                transaction.execute("UPDATE " + DatasetMetadata.table(schema) + " SET routines = ?", routinesDigest());
            });
        }
    }

    void create(Handle transaction, long seed) {
        requireFreeNames(transaction);
        if (label(transaction).isEmpty() && !ourNames(transaction).isEmpty()) {
            throw SoakException.unable(
                    "The tables in " + where.get() + " have lost their " + DatasetMetadata.TABLE
                            + " row, so their size is unknown.",
                    "Remove them with " + DROP + "; the next run loads the data again.");
        }
        ownership.createSchemaIfAbsent(transaction);
        dropAll(transaction);
        ownership.create(transaction, "TABLE", DatasetMetadata.TABLE, DatasetMetadata.createTable(schema));
        ownership.create(transaction, "TABLE", Loader.STEPS_TABLE, Loader.createStepsTable(schema));
        definition.get().tables().forEach((name, statement) -> ownership.create(transaction, "TABLE", name, statement));
        distributeTables(transaction, definition.get().distribution());
        createRoutines(transaction);
        new DatasetMetadata(
                        DatasetMetadata.FORMAT,
                        definition.get().type(),
                        definition.get().size(),
                        seed,
                        routinesDigest(),
                        false)
                .insert(transaction, schema);
    }

    /** Thousands of tables take more locks than one transaction has room for, so most of them go first. Returns those. */
    List<Ownership.Item> dropMany(Handle handle) {
        List<Ownership.Item> tables = ownership.list(handle).stream()
                .filter(item -> item.ours() && item.isTable() && !item.name().equals(DatasetMetadata.TABLE))
                .toList();
        if (tables.size() <= MAX_TABLES_A_TRANSACTION) {
            return List.of();
        }
        label(handle)
                .ifPresent(
                        label -> handle.execute("UPDATE " + DatasetMetadata.table(schema) + " SET complete = false"));
        ownership.dropInBatches(handle, tables, MAX_TABLES_A_TRANSACTION / 10);
        return tables.stream().filter(table -> !table.part()).toList();
    }

    List<Ownership.Item> dropAll(Handle transaction) {
        // Backends of an interrupted load may still be at work. Each locks this table first, so we must too, or
        // deadlock.
        if (ourNames(transaction).contains(Loader.STEPS_TABLE)) {
            transaction.execute("LOCK " + Sql.identifier(schema) + "." + Loader.STEPS_TABLE);
        }
        return ownership.drop(transaction, item -> true);
    }

    /** Returns the tables that the user's set-up has made, and that are yet to be vacuumed. */
    List<String> complete(Handle transaction, long seed, Jdbi otherSession, Dataset.Progress progress) {
        List<Ownership.Item> added = List.of();
        if (ourNames(transaction).contains(Loader.STEPS_TABLE)) {
            int done = transaction
                    .select("SELECT count(*) FROM " + Sql.identifier(schema) + "." + Loader.STEPS_TABLE)
                    .mapTo(int.class)
                    .one();
            if (done
                    != definition.get().rows().steps().apply(seed).size()
                            + definition.get().indexes().size()) {
                throw SoakException.unable(
                        "The server lost part of the data while it was being loaded, as it does in a crash.",
                        "Run the command again; the load starts afresh.");
            }
            SetUp setUp = definition.get().setUp();
            if (setUp != null) {
                // An attempt whose connection was cut may have committed a part.
                ownership.drop(transaction, item -> !neededNames().contains(item.name()));
                List<Ownership.Item> created = new UserSetUp(ownership, transaction, otherSession, progress).run(setUp);
                added = setUp.vacuums() ? List.of() : created;
            }
            ownership.drop(transaction, item -> item.name().equals(Loader.STEPS_TABLE));
        }
        transaction.execute("UPDATE " + DatasetMetadata.table(schema) + " SET complete = true");
        return added.stream()
                .filter(Ownership.Item::isTable)
                .map(Ownership.Item::reference)
                .toList();
    }

    private void requireFreeNames(Handle handle) {
        ownership.requireFree(handle, neededNames(), definition.get().indexes().keySet());
    }

    private Set<String> neededNames() {
        Set<String> names = new HashSet<>(List.of(DatasetMetadata.TABLE, Loader.STEPS_TABLE));
        names.addAll(definition.get().tables().keySet());
        names.addAll(definition.get().routines().keySet());
        return names;
    }

    private void createRoutines(Handle transaction) {
        definition
                .get()
                .routines()
                .forEach((name, statement) -> ownership.create(transaction, "ROUTINE", name, statement));
        Distribution distribution = definition.get().distribution();
        for (String routine : distribution.delegated()) {
            Citus.delegateRoutine(
                    transaction,
                    schema,
                    routine,
                    Collections.min(distribution.columns().keySet()));
        }
    }

    /** While they are still empty. */
    private void distributeTables(Handle transaction, Distribution distribution) {
        if (!distribution.columns().isEmpty()) {
            new TreeMap<>(distribution.columns())
                    .forEach((table, column) -> Citus.distributeTable(transaction, schema, table, column));
            distribution.references().forEach(table -> Citus.replicateTable(transaction, schema, table));
            Citus.replicateTable(transaction, schema, DatasetMetadata.TABLE);
        }
    }

    private String routinesDigest() {
        return Texts.sha256(String.join("\n", definition.get().routines().values()));
    }
}
