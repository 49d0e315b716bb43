package io.pgsoak.load.pgbench;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.load.pgbench.script.ScriptCommand;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.Variables;
import io.pgsoak.model.Format;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGStatement;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.TransactionState;
import org.postgresql.jdbc.PreferQueryMode;

/** Sends a client's statements on one connection, as pgbench's protocol of the same name would. */
final class ScriptSession {
    /** A pipeline with conditions in it is another statement for each way through them. */
    private static final int MAX_PREPARED = 20_000;

    private final Connection connection;
    private final QueryExecutor executor;
    private final PgbenchConfig.Protocol protocol;
    private final Statement plain;
    private final Map<String, PreparedStatement> prepared = new HashMap<>();
    private final List<String> gathered = new ArrayList<>();
    private final List<@Nullable String> values = new ArrayList<>();
    private boolean gathering;

    ScriptSession(Connection connection, PgbenchConfig.Protocol protocol) throws SQLException {
        this.connection = connection;
        this.protocol = protocol;
        executor = connection.unwrap(BaseConnection.class).getQueryExecutor();
        plain = connection.createStatement();
        plain.setEscapeProcessing(false);
        // pgbench gets its results as text. What the driver makes of binary ones is other text, or none of the value.
        executor.setBinaryReceiveOids(Set.of());
        if (protocol == PgbenchConfig.Protocol.SIMPLE) {
            executor.setPreferQueryMode(PreferQueryMode.SIMPLE);
        }
    }

    static void searchFirst(Connection connection, String schema) throws SQLException {
        try (PreparedStatement path = connection.prepareStatement(
                "SELECT set_config('search_path', concat_ws(', ', quote_ident(?), nullif(current_setting('search_path'), '')), false)")) {
            path.setString(1, schema);
            path.execute();
        }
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
        // As a parameter pgbench would fail on such a variable, and left as it is its name would be stored for its
        // value.
        if (protocol == PgbenchConfig.Protocol.SIMPLE || step.sql().hasQuotedVariable(scope)) {
            if (gathering) {
                throw new ScriptException("a pipeline cannot have a variable within quotes");
            }
            return finish(plain, plain.execute(step.sql().filled(scope)), step, scope);
        }
        if (gathering && step.capture() != ScriptCommand.Capture.NONE) {
            throw new ScriptException("a pipeline has no results to make variables of");
        }
        step.sql().addParameters(scope, values);
        if (gathering) {
            gathered.add(step.sql().parameterized());
            return false;
        }
        PreparedStatement statement = bound(step.sql().parameterized());
        return finish(statement, statement.execute(), step, scope);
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
            bound(sql).execute();
        }
    }

    void requireFinished() {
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
            plain.execute("ROLLBACK");
        }
    }

    private PreparedStatement bound(String sql) throws SQLException {
        PreparedStatement statement = prepared.get(sql);
        if (statement == null) {
            if (prepared.size() == MAX_PREPARED) {
                for (PreparedStatement old : prepared.values()) {
                    old.close();
                }
                prepared.clear();
            }
            statement = connection.prepareStatement(sql);
            if (protocol == PgbenchConfig.Protocol.EXTENDED) {
                statement.unwrap(PGStatement.class).setPrepareThreshold(0);
            }
            prepared.put(sql, statement);
        }
        // As text of no stated type, which the server then infers.
        for (int i = 0; i < values.size(); i++) {
            statement.setObject(i + 1, values.get(i), Types.OTHER);
        }
        values.clear();
        return statement;
    }

    private static boolean finish(Statement statement, boolean hasRows, ScriptCommand.Send step, Variables scope)
            throws SQLException {
        boolean wrote = step.sql().modifiesRows()
                && (hasRows ? statement.getResultSet().isBeforeFirst() : statement.getLargeUpdateCount() > 0);
        capture(statement, hasRows, step, scope);
        return wrote;
    }

    private static void capture(Statement statement, boolean firstHasRows, ScriptCommand.Send step, Variables scope)
            throws SQLException {
        if (step.capture() == ScriptCommand.Capture.NONE) {
            return;
        }
        Map<String, String> row = new HashMap<>();
        int rows = 0;
        for (boolean hasRows = firstHasRows;
                hasRows || statement.getUpdateCount() != -1;
                hasRows = statement.getMoreResults()) {
            if (step.capture() == ScriptCommand.Capture.ONE_ROW) {
                row.clear();
            }
            rows = hasRows ? readLast(statement.getResultSet(), step.prefix(), row) : 0;
        }
        if (step.capture() == ScriptCommand.Capture.ONE_ROW && rows != 1) {
            throw new ScriptException("\\gset needs one row, and got " + rows);
        }
        for (String name : row.keySet()) {
            if (!Variables.NAME.matcher(name).matches()) {
                throw new ScriptException("the column " + Format.quote(name) + " needs a name");
            }
        }
        row.forEach(scope::set);
    }

    /** Returns how many rows there were. */
    private static int readLast(ResultSet result, String prefix, Map<String, String> row) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        int rows = 0;
        for (; result.next(); rows++) {
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                row.put(prefix + columns.getColumnLabel(column), requireNonNullElse(result.getString(column), ""));
            }
        }
        return rows;
    }
}
