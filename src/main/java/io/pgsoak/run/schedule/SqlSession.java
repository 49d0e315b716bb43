package io.pgsoak.run.schedule;

import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Quietly;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;
import org.slf4j.LoggerFactory;

/** A session for the SQL of a schedule, with the workload's schema first in its search path. */
final class SqlSession implements AutoCloseable {
    private static final int MAX_ROWS = 10_000;

    private final Connection connection;
    private volatile @Nullable Statement running;

    SqlSession(Database database, String schema) throws SQLException {
        connection = database.connect("schedule");
        try (PreparedStatement set = connection.prepareStatement(
                "SELECT set_config('search_path', concat_ws(', ', quote_ident(?), nullif(current_setting('search_path'), '')), false), set_config('idle_in_transaction_session_timeout', '0', false)")) {
            set.setString(1, schema);
            set.execute();
            execute(Database.KEEP_ALIVE, 0);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    /**
     * One statement, as psql would send it: VACUUM and ALTER SYSTEM refuse to share a query with others.
     *
     * @param timeoutSeconds 0 for none
     */
    void execute(String sql, int timeoutSeconds) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            running = statement;
            statement.setEscapeProcessing(false);
            statement.setQueryTimeout(timeoutSeconds);
            // Its rows are of no interest, and may be more than the heap holds.
            statement.setMaxRows(MAX_ROWS);
            statement.execute(sql);
        } finally {
            running = null;
        }
    }

    boolean isInTransaction() throws SQLException {
        return connection.unwrap(BaseConnection.class).getTransactionState() != TransactionState.IDLE;
    }

    /** From any thread. */
    void cancel() {
        Statement statement = running;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            LoggerFactory.getLogger(SqlSession.class).debug("Cannot cancel a scheduled statement.", e);
        }
    }

    @Override
    public void close() {
        Quietly.close(connection);
    }

    /** The server's error, without the strings of the SQL that it repeats. */
    static SoakException refused(SQLException error, String sql) {
        String problem = Failures.quote(error, message -> Secrets.maskEchoes(message, sql));
        return Failures.explain("", error).kind() == SoakException.Kind.NOT_NOW || SqlStates.isConflict(error)
                ? SoakException.notNow(problem, "")
                : SoakException.unable(problem, "");
    }
}
