package io.pgsoak.bench.verdicts;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.TreeMap;

/** The sizes in the load's database at one moment. A table's includes its TOAST and its indexes. */
record Space(long databaseBytes, long retainedWalBytes, Map<String, Relation> relations) {
    private static final String TOTALS = """
            SELECT pg_database_size(current_database()),
              (SELECT coalesce(max(pg_current_wal_lsn() - restart_lsn), 0) FROM pg_replication_slots)
            """;
    private static final String RELATIONS = """
            SELECT c.relname, pg_total_relation_size(c.oid), coalesce(t.relname, '')
            FROM pg_class c LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
            WHERE c.relkind IN ('r', 'i')
              AND (c.relnamespace = 'pgsoak'::regnamespace OR c.relname IN ('pg_attribute', 'pg_largeobject'))
            """;

    record Relation(long bytes, String toast) {}

    static Space measure(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            Map<String, Relation> relations = new TreeMap<>();
            try (ResultSet rows = statement.executeQuery(RELATIONS)) {
                while (rows.next()) {
                    relations.put(rows.getString(1), new Relation(rows.getLong(2), rows.getString(3)));
                }
            }
            try (ResultSet row = statement.executeQuery(TOTALS)) {
                row.next();
                return new Space(row.getLong(1), row.getLong(2), relations);
            }
        }
    }

    long bytes(String relation) {
        return relations.get(relation).bytes();
    }
}
