package io.pgsoak.workload;

import io.pgsoak.pg.Sql;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/**
 * The one row that says what a schema holds. Its column {@code purged} is set by the first upkeep, in its transaction.
 *
 * @param format the layout of the tables, which a later release may have to migrate
 * @param routines a digest of the routines' source, to notice when a release has changed them
 * @param complete false from the first row loaded until the last index is built
 */
record Label(int format, String workload, String size, long seed, String routines, boolean complete) {
    static final String TABLE = "pgsoak_dataset";
    static final int FORMAT = 1;

    static String createTable(String schema) {
        return "CREATE TABLE " + table(schema)
                + " (format integer NOT NULL, workload text NOT NULL, size text NOT NULL, seed bigint NOT NULL, routines text NOT NULL, complete boolean NOT NULL, purged boolean NOT NULL DEFAULT false)";
    }

    static Optional<Label> read(Handle handle, String schema) {
        return handle.createQuery("SELECT * FROM " + table(schema))
                .map((row, context) -> new Label(
                        row.getInt("format"),
                        row.getString("workload"),
                        row.getString("size"),
                        row.getLong("seed"),
                        row.getString("routines"),
                        row.getBoolean("complete")))
                .findFirst();
    }

    void insert(Handle handle, String schema) {
        handle.execute(
                "INSERT INTO " + table(schema) + " VALUES (?, ?, ?, ?, ?, ?)",
                format,
                workload,
                size,
                seed,
                routines,
                complete);
    }

    static String table(String schema) {
        return Sql.identifier(schema) + "." + TABLE;
    }
}
