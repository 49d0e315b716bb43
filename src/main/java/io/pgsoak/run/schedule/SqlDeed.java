package io.pgsoak.run.schedule;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Secrets;
import io.pgsoak.config.schedule.Action;
import io.pgsoak.model.SoakException;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import io.pgsoak.pg.Sql;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.Parser;
import org.slf4j.LoggerFactory;

/** The user's SQL in a session of its own, which stays open, with any transaction in it, until the end. */
final class SqlDeed implements Deed {
    private static final int UNDO_SECONDS = 60;
    private static final int MOST_ROWS = 10_000;

    private final Database database;
    private final String schema;
    private final Action action;
    private volatile @Nullable Statement running;
    private @Nullable Connection connection;

    SqlDeed(Database database, String schema, Action action) {
        this.database = database;
        this.schema = schema;
        this.action = action;
    }

    @Override
    public void begin() {
        try {
            connection = open();
            execute(connection, action.text(), 0);
        } catch (SQLException e) {
            throw refused(e, action.text());
        }
    }

    @Override
    public void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            LoggerFactory.getLogger(SqlDeed.class).debug("Cannot cancel a scheduled statement.", e);
        }
    }

    /** The undo has a new session, since the old one may have been lost in hours of idling. */
    @Override
    public void end() {
        String undo = action.undo();
        try {
            if (connection != null) {
                connection.close();
            }
            if (undo != null) {
                try (Connection another = open()) {
                    execute(another, undo, UNDO_SECONDS);
                }
            }
        } catch (SQLException e) {
            throw refused(e, requireNonNullElse(undo, ""));
        }
    }

    private Connection open() throws SQLException {
        Connection opened = database.connect("schedule");
        try (PreparedStatement set = opened.prepareStatement(
                "SELECT set_config('search_path', ? || ', ' || current_setting('search_path'), false), set_config('idle_in_transaction_session_timeout', '0', false)")) {
            set.setString(1, Sql.identifier(schema));
            set.execute();
            return opened;
        } catch (SQLException e) {
            opened.close();
            throw e;
        }
    }

    /** One at a time, as psql would, since VACUUM and ALTER SYSTEM refuse to share a query with others. */
    private void execute(Connection session, String sql, int seconds) throws SQLException {
        for (NativeQuery query : Parser.parseJdbcSql(sql, true, false, true, false, false)) {
            try (Statement statement = session.createStatement()) {
                running = statement;
                statement.setEscapeProcessing(false);
                statement.setQueryTimeout(seconds);
                // Its rows are of no interest, and may be more than the heap holds.
                statement.setMaxRows(MOST_ROWS);
                statement.execute(query.nativeSql);
            } finally {
                running = null;
            }
        }
    }

    private static SoakException refused(SQLException error, String sql) {
        return SoakException.unable(Failures.quote(error, message -> Secrets.maskEchoes(message, sql)), "");
    }
}
