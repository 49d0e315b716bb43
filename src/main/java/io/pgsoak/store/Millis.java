package io.pgsoak.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jdbi.v3.core.mapper.ColumnMapper;
import org.jspecify.annotations.Nullable;

/** Times as they are stored: milliseconds since the epoch. */
final class Millis {
    static final ColumnMapper<@Nullable Instant> MAPPER =
            (row, column, context) -> row.getObject(column) == null ? null : Instant.ofEpochMilli(row.getLong(column));

    private Millis() {}

    static Instant required(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    static @Nullable Instant optional(ResultSet row, String column) throws SQLException {
        Instant time = required(row, column);
        return row.wasNull() ? null : time;
    }

    static @Nullable Long millis(@Nullable Instant time) {
        return time == null ? null : time.toEpochMilli();
    }
}
