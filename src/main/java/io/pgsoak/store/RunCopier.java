package io.pgsoak.store;

import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;

/** Copies a run from one store to another, row by row. */
final class RunCopier {
    private static final int ROWS_A_BATCH = 500;

    /** A table, and the order in which its rows are to be written. */
    private record Part(String table, String order) {}

    private static final List<Part> PARTS = List.of(
            new Part("runs", "id"),
            new Part("series", "number"),
            new Part("seconds", "source, start_at"),
            new Part("minutes", "source, start_at"),
            new Part("hours", "source, start_at"),
            new Part("events", "id"),
            new Part("alerts", "fired_at"),
            new Part("outbox", "id"),
            new Part("facts", "since"),
            new Part("checks", "position"),
            new Part("kept_minutes", "start_at"),
            new Part("seals", "run_id"),
            new Part("state", "name"));

    /** SQLite has them as numbers. */
    private static final Set<String> FLAGS = Set.of("hurried", "unchecked", "deleted", "was_finding");

    private RunCopier() {}

    /** Takes a transaction in each store. */
    static void copy(String runId, Handle from, Handle to) {
        // What is left of it from having been moved away.
        to.execute("DELETE FROM runs WHERE id = ? AND deleted", runId);
        for (Part part : PARTS) {
            boolean isRun = part.table.equals("runs");
            from.select(
                            "SELECT * FROM " + part.table + " WHERE " + (isRun ? "id" : "run_id") + " = ? ORDER BY "
                                    + part.order,
                            runId)
                    .scanResultSet((rows, context) -> {
                        try (context) {
                            return insert(rows.get(), part.table, isRun, to);
                        }
                    });
        }
    }

    /** Each store numbers its events and messages itself. */
    private static int insert(ResultSet rows, String table, boolean keepsId, Handle to) throws SQLException {
        List<String> columns = new ArrayList<>();
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
            columns.add(rows.getMetaData().getColumnName(column));
        }
        columns.removeIf(column -> column.equals("id") && !keepsId);
        int count = 0;
        try (PreparedStatement insert = to.getConnection()
                .prepareStatement("INSERT INTO " + table + " (" + String.join(", ", columns) + ") VALUES (?"
                        + ", ?".repeat(columns.size() - 1) + ")")) {
            while (rows.next()) {
                for (int i = 0; i < columns.size(); i++) {
                    String column = columns.get(i);
                    Object value = FLAGS.contains(column) ? rows.getBoolean(column) : rows.getObject(column);
                    insert.setObject(i + 1, value instanceof String text ? text.replace('\0', '\uFFFD') : value);
                }
                insert.addBatch();
                if (++count % ROWS_A_BATCH == 0) {
                    insert.executeBatch();
                }
            }
            insert.executeBatch();
        }
        return count;
    }
}
