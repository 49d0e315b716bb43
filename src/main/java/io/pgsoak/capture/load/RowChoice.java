package io.pgsoak.capture.load;

import com.google.common.collect.Streams;
import io.pgsoak.capture.data.RowValues;
import io.pgsoak.capture.data.TwinTable;
import io.pgsoak.capture.data.TwinTables;
import io.pgsoak.capture.source.SourceTable;
import io.pgsoak.capture.sql.WriteClause;
import java.util.List;
import java.util.stream.Collectors;

/** The condition by which an update or a delete finds rows that are there. {@code :n} is the number of the newest that it wants. */
record RowChoice(TwinTable table, TwinTables tables) {
    static final String ROW = ":n::bigint";

    /** Whether the oldest rows are found without their numbers. */
    boolean findsOldest() {
        return values().lookUp().map(values()::ascends).orElse(true);
    }

    /** Takes SQL for how many rows. */
    String of(WriteClause clause, String count, boolean oldest) {
        boolean deletes = clause.change() == WriteClause.Change.DELETE;
        String lock = clause.skipsLocked() || (deletes && table.losesRows()) ? " FOR UPDATE SKIP LOCKED" : "";
        String unused = deletes ? withoutChildren() : "";
        SourceTable.Index index = values().lookUp().orElse(null);
        boolean isKey = index != null && values().isKey(index);
        List<String> names = index == null
                ? List.of()
                : index.columns().stream()
                        .map(column -> table.column(column).quoted())
                        .toList();
        String found = isKey ? String.join(", ", names) : table.source().isPartitioned() ? "tableoid, ctid" : "ctid";
        String from = "SELECT " + found + " FROM " + table.name() + " old";
        String rows;
        if (index == null || (oldest && findsOldest())) {
            rows = from + unused.replaceFirst(" AND", " WHERE")
                    + (index == null ? "" : " ORDER BY " + String.join(", ", names))
                    + (deletes || table.losesRows()
                            ? ""
                            : " OFFSET " + ROW + " % " + Math.max(1, Math.min(100, table.rows() / 2)))
                    + " LIMIT " + count + lock;
        } else if (isKey
                && count.equals("1")
                && lock.isEmpty()
                && unused.isEmpty()
                && !table.losesRows()
                && !(table.gainsRows() && values().mayConflict())) {
            return index.columns().stream()
                    .map(table::column)
                    .map(column -> column.quoted() + " = " + values().present(column, ROW))
                    .collect(Collectors.joining(" AND "));
        } else if (count.equals("1") || values().ascends(index)) {
            rows = nearest(from, index, names, ROW, count, unused, lock);
        } else {
            rows = "SELECT one.* FROM generate_series(" + ROW + " - " + count + " + 1, " + ROW
                    + ") wanted (n), LATERAL (" + nearest(from, index, names, "abs(wanted.n)", "1", unused, lock)
                    + ") one";
        }
        return found.contains(",") ? "(" + found + ") IN (" + rows + ")" : found + " = ANY (ARRAY(" + rows + "))";
    }

    /** The rows at and before one, and after it if those are too few. */
    private String nearest(
            String from,
            SourceTable.Index index,
            List<String> names,
            String n,
            String count,
            String unused,
            String lock) {
        String key = "(" + String.join(", ", names) + ")";
        String bound = index.columns().stream()
                        .map(column -> values().present(table.column(column), n))
                        .collect(Collectors.joining(", ", "(", ")"))
                + unused + " ORDER BY ";
        return "\n    SELECT * FROM (" + from + " WHERE " + key + " <= " + bound + String.join(" DESC, ", names)
                + " DESC LIMIT " + count + lock + ") below" + "\n    UNION ALL SELECT * FROM (" + from + " WHERE " + key
                + " > " + bound + String.join(", ", names) + " LIMIT " + count + lock + ") above LIMIT " + count;
    }

    private String withoutChildren() {
        return tables.referencesTo(table).stream()
                .filter(reference ->
                        reference.key().restricts() && reference.child().rows() > 0)
                .map(reference -> " AND NOT EXISTS (SELECT FROM "
                        + reference.child().name() + " child WHERE "
                        + Streams.zip(
                                        reference.key().columns().stream(),
                                        reference.key().referenced().stream(),
                                        (own, theirs) -> "child."
                                                + reference.child().column(own).quoted() + " = old."
                                                + table.column(theirs).quoted())
                                .collect(Collectors.joining(" AND "))
                        + " OFFSET 0)")
                .collect(Collectors.joining());
    }

    private RowValues values() {
        return tables.valuesOf(table);
    }
}
