package io.pgsoak.load.workload;

import io.pgsoak.postgres.Sql;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.mapper.reflect.ConstructorMapper;

/**
 * The one row that says what a schema holds. Its column {@code purged} is set by the first upkeep, in its transaction.
 *
 * @param format the layout of the tables, which a later release may have to migrate
 * @param routines a digest of the routines' source, to notice when a release has changed them
 * @param complete false from the first row loaded until the last index is built
 */
public record DatasetMetadata(int format, String workload, String size, long seed, String routines, boolean complete) {
    public static final String TABLE = "pgsoak_dataset";
    public static final int FORMAT = 1;

    public static String createTable(String schema) {
        return "CREATE TABLE " + table(schema)
                + " (format integer NOT NULL, workload text NOT NULL, size text NOT NULL, seed bigint NOT NULL, routines text NOT NULL, complete boolean NOT NULL, purged boolean NOT NULL DEFAULT false, last_batches bigint[])";
    }

    public static Optional<DatasetMetadata> read(Handle handle, String schema) {
        return handle.createQuery("SELECT * FROM " + table(schema))
                .map(ConstructorMapper.of(DatasetMetadata.class))
                .findFirst();
    }

    public void insert(Handle handle, String schema) {
        handle.execute(
                "INSERT INTO " + table(schema) + " VALUES (?, ?, ?, ?, ?, ?)",
                format,
                workload,
                size,
                seed,
                routines,
                complete);
    }

    public static String table(String schema) {
        return Sql.identifier(schema) + "." + TABLE;
    }
}
