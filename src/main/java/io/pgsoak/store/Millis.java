package io.pgsoak.store;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.argument.AbstractArgumentFactory;
import org.jdbi.v3.core.argument.Argument;
import org.jdbi.v3.core.config.ConfigRegistry;
import org.jdbi.v3.core.spi.JdbiPlugin;
import org.jspecify.annotations.Nullable;

/** Times as they are stored: milliseconds since the epoch. */
final class Millis extends AbstractArgumentFactory<Instant> implements JdbiPlugin {
    Millis() {
        super(Types.BIGINT);
    }

    @Override
    public void customizeJdbi(Jdbi jdbi) {
        jdbi.registerArgument(this)
                .registerColumnMapper(
                        Instant.class,
                        (row, column, context) ->
                                row.getObject(column) == null ? null : Instant.ofEpochMilli(row.getLong(column)));
    }

    @Override
    protected Argument build(Instant time, ConfigRegistry config) {
        return (position, statement, context) -> statement.setLong(position, time.toEpochMilli());
    }

    static Instant required(ResultSet row, String column) throws SQLException {
        return Instant.ofEpochMilli(row.getLong(column));
    }

    static @Nullable Instant optional(ResultSet row, String column) throws SQLException {
        Instant time = required(row, column);
        return row.wasNull() ? null : time;
    }
}
