package io.pgsoak.load.age;

import io.pgsoak.postgres.Sql;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.Query;

/**
 * The tables, sequences and ids of the database at one point of the replay.
 *
 * @param transactions how many had been replayed
 * @param sequences the last value of each that counts upwards, by its OID
 * @param indexBytes likewise, the size of each index of the tables whose rows are counted
 */
record Census(
        long transactions,
        Map<Long, Leaf> leaves,
        Map<Long, Long> sequences,
        Map<Long, Long> indexBytes,
        long nextXid,
        long nextMultixact) {
    /**
     * A table that holds rows.
     *
     * @param root itself, unless it is a partition
     * @param bytes with its TOAST and its indexes
     */
    record Leaf(TableRef table, TableRef root, Counts counts, long bytes, boolean mayVacuum) {}

    /** What was done to a table's rows. The live ones may be off by a constant, so only their changes mean anything. */
    record Counts(long inserts, long updates, long hotUpdates, long deletes, long live) {
        static final Counts NONE = new Counts(0, 0, 0, 0, 0);

        Counts plus(int times, Counts other) {
            return new Counts(
                    inserts + times * other.inserts,
                    updates + times * other.updates,
                    hotUpdates + times * other.hotUpdates,
                    deletes + times * other.deletes,
                    live + times * other.live);
        }

        boolean isUntouched() {
            return inserts + updates + deletes == 0;
        }

        /** The rows that only a vacuum removes. */
        long dead() {
            return updates - hotUpdates + deletes;
        }
    }

    /**
     * Takes an empty schema for all.
     *
     * @param counted the roots whose rows are to be counted, since the counters miss a {@code TRUNCATE} and a rollback
     */
    static Census take(Handle handle, String schema, long transactions, Predicate<TableRef> counted) {
        Map<Long, Leaf> leaves = new LinkedHashMap<>();
        handle.createQuery(Sql.file(Census.class, "tables.sql"))
                .bind("schema", schema)
                .map((row, context) -> {
                    TableRef table = new TableRef(row.getLong("oid"), row.getString("schema"), row.getString("name"));
                    TableRef root = new TableRef(
                            row.getLong("root_oid"), row.getString("root_schema"), row.getString("root_name"));
                    long inserts = row.getLong("inserts");
                    long deletes = row.getLong("deletes");
                    long live = counted.test(root)
                            ? Sql.number(handle, "SELECT count(*) FROM ONLY " + table.sql())
                            : inserts - deletes;
                    return new Leaf(
                            table,
                            root,
                            new Counts(inserts, row.getLong("updates"), row.getLong("hot_updates"), deletes, live),
                            row.getLong("bytes"),
                            row.getBoolean("may_vacuum"));
                })
                .forEach(leaf -> leaves.put(leaf.table.oid(), leaf));
        List<Long> countedLeaves = leaves.values().stream()
                .filter(leaf -> counted.test(leaf.root))
                .map(leaf -> leaf.table.oid())
                .toList();
        return new Census(
                transactions,
                leaves,
                pairs(
                        handle.select(
                                "SELECT seqrelid::bigint, coalesce(pg_sequence_last_value(seqrelid), seqstart - 1) FROM pg_sequence JOIN pg_class c ON c.oid = seqrelid WHERE seqincrement > 0 AND relpersistence != 't' AND pg_has_role(relowner, 'USAGE')")),
                pairs(handle.select(
                        "SELECT indexrelid::bigint, pg_relation_size(indexrelid) FROM pg_index WHERE indrelid = ANY (CAST(? AS oid[]))",
                        Sql.array(countedLeaves))),
                Sql.number(handle, "SELECT txid_current() + 1"),
                Sql.number(handle, "SELECT mxid_age('1') + 1::bigint"));
    }

    Counts of(TableRef leaf) {
        Leaf found = leaves.get(leaf.oid());
        return found == null ? Counts.NONE : found.counts;
    }

    /** What was done since an earlier one, for each root. */
    Map<TableRef, Counts> since(Census earlier) {
        Map<TableRef, Counts> changes = new LinkedHashMap<>();
        leaves.values().forEach(leaf -> changes.merge(leaf.root, leaf.counts, (sum, more) -> sum.plus(1, more)));
        earlier.leaves
                .values()
                .forEach(leaf -> changes.computeIfPresent(leaf.root, (root, sum) -> sum.plus(-1, leaf.counts)));
        return changes;
    }

    Map<TableRef, Long> bytesByRoot() {
        Map<TableRef, Long> bytes = new HashMap<>();
        leaves.values().forEach(leaf -> bytes.merge(leaf.root, leaf.bytes, Long::sum));
        return bytes;
    }

    /** Multixact ids have no epoch. */
    long multixactsSince(Census earlier) {
        return (nextMultixact - earlier.nextMultixact) & 0xFFFF_FFFFL;
    }

    private static Map<Long, Long> pairs(Query query) {
        return query.map((row, context) -> Map.entry(row.getLong(1), row.getLong(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
