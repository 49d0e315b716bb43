package io.pgsoak.load.pgbench;

import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.Variables;
import io.pgsoak.model.Format;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.CachedQuery;
import org.postgresql.core.Oid;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PreferQueryMode;
import org.postgresql.util.PSQLException;

/**
 * Sends a client's statements on one connection, as pgbench's protocol of the same name would. It calls the driver's executor
 * itself, since JDBC's statements and result sets would add a twentieth to the client's work on a short statement.
 */
final class ScriptSession {
    /** A pipeline with conditions in it is another statement for each way through them. */
    private static final int MAX_PREPARED = 20_000;

    /** The connection is in autocommit, so the driver adds no BEGIN. pgbench gets its results as text. */
    private static final int FLAGS = QueryExecutor.QUERY_SUPPRESS_BEGIN | QueryExecutor.QUERY_NO_BINARY_TRANSFER;

    private record Prepared(CachedQuery parsed, ParameterList parameters) {}

    private final QueryExecutor executor;
    private final PgbenchConfig.Protocol protocol;

    /** From which execution on a statement has a name on the server; 0 for never. */
    private final int prepareThreshold;

    private final Map<String, Prepared> prepared = new HashMap<>();
    private final List<String> gathered = new ArrayList<>();
    private final List<@Nullable String> values = new ArrayList<>();
    private boolean gathering;
    private @Nullable String searchPath;

    ScriptSession(Connection connection, PgbenchConfig.Protocol protocol) throws SQLException {
        this.protocol = protocol;
        BaseConnection driver = connection.unwrap(BaseConnection.class);
        executor = driver.getQueryExecutor();
        prepareThreshold = protocol == PgbenchConfig.Protocol.EXTENDED ? 0 : driver.getPrepareThreshold();
        // Or the driver would parse every statement again after each CREATE, ALTER or DROP, and pgbench does not.
        executor.setFlushCacheOnDdl(false);
        if (protocol == PgbenchConfig.Protocol.SIMPLE) {
            executor.setPreferQueryMode(PreferQueryMode.SIMPLE);
        }
    }

    /** Returns a statement that does it again, unless the schema is first anyway or does not exist. */
    static Optional<String> searchFirst(Connection connection, String schema) throws SQLException {
        try (PreparedStatement path = connection.prepareStatement("""
                SELECT matters, format('SELECT set_config(''search_path'', %L, false)', set_config('search_path', path, false))
                FROM (SELECT to_regnamespace(quote_ident(name)) IS NOT NULL AND name IS DISTINCT FROM current_schema() AS matters,
                        concat_ws(', ', quote_ident(name), nullif(current_setting('search_path'), '')) AS path
                    FROM CAST(? AS text) name OFFSET 0) before""")) {
            path.setString(1, schema);
            try (ResultSet row = path.executeQuery()) {
                return row.next() && row.getBoolean(1) ? Optional.of(row.getString(2)) : Optional.empty();
            }
        }
    }

    /** Takes the statement that sets the search path again after the script has reset it. */
    void keepSearchPath(String statement) {
        searchPath = statement;
    }

    /** For a session whose search path is not this client's to set. */
    static void requireOnPath(Connection connection, String schema) throws SQLException {
        try (PreparedStatement path =
                connection.prepareStatement("SELECT WHERE CAST(? AS name) = ANY (current_schemas(false))")) {
            path.setString(1, schema);
            try (ResultSet found = path.executeQuery()) {
                if (!found.next()) {
                    throw new SQLException("behind a pooler, the role's own search_path must have the schema "
                            + Format.quote(schema) + "; set it with ALTER ROLE, and have the pooler reconnect");
                }
            }
        }
    }

    /** Returns whether the statement is known to have written rows. */
    boolean send(ScriptCommand.Send step, Variables scope) throws SQLException {
        // As a parameter pgbench would fail on such a variable, and left alone its name would be stored.
        if (protocol == PgbenchConfig.Protocol.SIMPLE || step.sql().hasQuotedVariable(scope)) {
            if (gathering) {
                throw new ScriptException("a pipeline cannot have a variable within quotes");
            }
            return conclude(sendText(step.sql().filled(scope), step), step, scope);
        }
        if (gathering && step.capture() != ScriptCommand.Capture.NONE) {
            throw new ScriptException("a pipeline has no results to make variables of");
        }
        step.sql().addParameters(scope, values);
        if (gathering) {
            gathered.add(step.sql().parameterized());
            return false;
        }
        return conclude(sendBound(step.sql().parameterized(), step), step, scope);
    }

    /** Whether all that was sent has been answered, and no transaction is open. */
    boolean isIdle() {
        return !gathering && executor.getTransactionState() == TransactionState.IDLE;
    }

    /** The driver sends the statements of one text without waiting between them, and with one Sync at the end. */
    void pipeline(boolean open) throws SQLException {
        if (!open && !gathering) {
            throw new ScriptException("there is no pipeline to end");
        }
        gathering = open;
        if (!gathered.isEmpty()) {
            String sql = String.join(";", gathered);
            gathered.clear();
            sendBound(sql, null);
        }
    }

    /** Also drops what has come for a script that listens, which the driver would keep for ever. */
    void finish() throws SQLException {
        executor.getNotifications();
        if (gathering) {
            throw new ScriptException("the script ends within a pipeline");
        }
        if (executor.getTransactionState() != TransactionState.IDLE) {
            throw new ScriptException("the script ends within a transaction");
        }
    }

    /** Makes the connection fit for the next script after one has failed. */
    void recover() throws SQLException {
        gathering = false;
        gathered.clear();
        values.clear();
        if (executor.getTransactionState() != TransactionState.IDLE) {
            sendText("ROLLBACK", null);
        }
    }

    private ScriptResults sendText(String sql, ScriptCommand.@Nullable Send step) throws SQLException {
        return execute(executor.createQuery(sql, false, false).query, null, QueryExecutor.QUERY_ONESHOT, step);
    }

    private ScriptResults sendBound(String sql, ScriptCommand.@Nullable Send step) throws SQLException {
        Prepared statement = prepared.get(sql);
        if (statement == null) {
            if (prepared.size() == MAX_PREPARED) {
                prepared.values().forEach(old -> old.parsed.query.close());
                prepared.clear();
            }
            CachedQuery parsed = executor.createQuery(sql, false, true);
            statement = new Prepared(parsed, parsed.query.createParameterList());
            prepared.put(sql, statement);
        }
        // As text of no stated type, which the server then infers.
        for (int i = 0; i < values.size(); i++) {
            String value = values.get(i);
            if (value == null) {
                statement.parameters.setNull(i + 1, Oid.UNSPECIFIED);
            } else {
                statement.parameters.setStringParameter(i + 1, value, Oid.UNSPECIFIED);
            }
        }
        values.clear();
        statement.parsed.increaseExecuteCount();
        boolean named = prepareThreshold != 0 && statement.parsed.getExecuteCount() >= prepareThreshold;
        return execute(statement.parsed.query, statement.parameters, named ? 0 : QueryExecutor.QUERY_ONESHOT, step);
    }

    /** A statement that the server has forgotten, or whose columns have changed, is prepared again, as JDBC's are. */
    private ScriptResults execute(
            Query query, @Nullable ParameterList parameters, int flags, ScriptCommand.@Nullable Send step)
            throws SQLException {
        ScriptResults results = results(step);
        try {
            executor.execute(query, parameters, results, 0, 0, FLAGS | flags);
        } catch (SQLException e) {
            // An error from within a routine, or from one of several statements, may come after a commit.
            boolean ranNothing = (flags & QueryExecutor.QUERY_ONESHOT) == 0
                    && query.getSubqueries() == null
                    && e instanceof PSQLException error
                    && error.getServerErrorMessage() != null
                    && error.getServerErrorMessage().getWhere() == null;
            if (!ranNothing || !executor.willHealOnRetry(e)) {
                throw e;
            }
            query.close();
            results = results(step);
            executor.execute(query, parameters, results, 0, 0, FLAGS | flags);
        }
        return results;
    }

    private ScriptResults results(ScriptCommand.@Nullable Send step) {
        return step == null
                ? new ScriptResults(executor.getEncoding(), ScriptCommand.Capture.NONE, "")
                : new ScriptResults(executor.getEncoding(), step.capture(), step.prefix());
    }

    private boolean conclude(ScriptResults results, ScriptCommand.Send step, Variables scope) throws SQLException {
        if (searchPath != null && step.sql().resetsSearchPath()) {
            sendText(searchPath, null);
        }
        results.captureInto(scope);
        return step.sql().modifiesRows() && results.hasRows();
    }
}
