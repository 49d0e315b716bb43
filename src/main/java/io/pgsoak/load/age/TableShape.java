package io.pgsoak.load.age;

import io.pgsoak.postgres.Sql;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.RowMapper;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;

/** What the catalog says of a table whose rows are to be written in bulk. */
record TableShape(
        TableRef table,
        boolean partitioned,
        List<Column> columns,
        List<Index> indexes,
        List<Reference> references,
        List<Trigger> triggers) {
    /**
     * One that is not generated.
     *
     * @param base the name of its type, below any domain
     * @param sequence the OID of the one that fills it, or 0
     * @param listed whether the table's partitions list its values
     */
    record Column(String name, String type, String base, long sequence, boolean alwaysIdentity, boolean listed) {
        String sql() {
            return Sql.identifier(name);
        }
    }

    /**
     * An index.
     *
     * @param btree false for that of a partitioned table too, which has no pages
     * @param fillfactor 0 unless it has its own
     */
    record Index(long oid, String sql, boolean unique, boolean btree, int fillfactor, List<String> columns) {}

    /** A foreign key. */
    record Reference(TableRef parent, List<String> columns, List<String> keys) {}

    /** The statements that turn one of the user's triggers off, and on again. */
    record Trigger(String disable, String enable) {}

    static TableShape read(Handle handle, TableRef table) {
        return new TableShape(
                table,
                Sql.isTrue(handle, "SELECT relkind = 'p' FROM pg_class WHERE oid = CAST(? AS oid)", table.oid()),
                list(
                        handle,
                        table,
                        "columns.sql",
                        (row, context) -> new Column(
                                row.getString("name"),
                                row.getString("type"),
                                row.getString("base"),
                                row.getLong("sequence"),
                                row.getBoolean("always_identity"),
                                row.getBoolean("listed"))),
                list(
                        handle,
                        table,
                        "indexes.sql",
                        (row, context) -> new Index(
                                row.getLong("oid"),
                                TableRef.sql(row.getString("schema"), row.getString("name")),
                                row.getBoolean("is_unique"),
                                row.getBoolean("btree"),
                                row.getInt("fillfactor"),
                                names(row, "columns"))),
                list(
                        handle,
                        table,
                        "references.sql",
                        (row, context) -> new Reference(
                                new TableRef(row.getLong("parent"), row.getString("schema"), row.getString("name")),
                                names(row, "columns"),
                                names(row, "keys"))),
                list(handle, table, "triggers.sql", (row, context) -> {
                    String alter =
                            "ALTER TABLE ONLY " + TableRef.sql(row.getString("schema"), row.getString("table_name"));
                    String trigger = " TRIGGER " + Sql.identifier(row.getString("name"));
                    return new Trigger(
                            alter + " DISABLE" + trigger,
                            alter + (row.getBoolean("always") ? " ENABLE ALWAYS" : " ENABLE") + trigger);
                }));
    }

    /** For {@code FROM}: with its partitions, but without the tables that inherit from it. */
    String rows() {
        return (partitioned ? "" : "ONLY ") + table.sql();
    }

    /**
     * Runs statements in one transaction, and returns the rows that they wrote. Constraints are checked, but the user's triggers do
     * not fire: what they write is aged as any other table is. No other session sees them off.
     */
    long write(Handle handle, List<String> statements) {
        List<String> all = new ArrayList<>(List.of("SET CONSTRAINTS ALL IMMEDIATE"));
        triggers.forEach(trigger -> all.add(trigger.disable));
        all.addAll(statements);
        triggers.forEach(trigger -> all.add(trigger.enable));
        return handle.inTransaction(transaction -> {
            // Not through Jdbi, which would look for parameters in the names of types.
            try (Statement plain = transaction.getConnection().createStatement()) {
                plain.setEscapeProcessing(false);
                long rows = 0;
                for (String statement : all) {
                    rows += plain.executeLargeUpdate(statement);
                }
                return rows;
            } catch (SQLException e) {
                throw new UnableToExecuteStatementException(e, null);
            }
        });
    }

    private static <T> List<T> list(Handle handle, TableRef table, String file, RowMapper<T> mapper) {
        return handle.createQuery(Sql.file(TableShape.class, file))
                .bind("oid", table.oid())
                .map(mapper)
                .list();
    }

    private static List<String> names(ResultSet row, String column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }
}
