package io.pgsoak.load.psql;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.workload.SetUp;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.io.IOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Sends a set-up's statements. They share a transaction for as long as they can, since only then can pgsoak tell what they
 * created, and take back what they must not do. A transaction of the set-up's own is a savepoint within that.
 */
final class PsqlSession {
    /** A transaction has room for some thousands. */
    private static final int LOCKS_A_TRANSACTION = 2000;

    private static final int LOCKS_A_DEFINITION = 4;

    private static final Pattern DEFINITION = Pattern.compile("(?i)(CREATE|ALTER|COMMENT|COPY|CALL|GRANT)\\b");
    private static final Pattern CREATE_SCHEMA =
            Pattern.compile("(?i)CREATE\\s+SCHEMA\\s+(?:\"((?:\"\"|[^\"])+)\"|(\\w+))");
    private static final Pattern ALTERS = Pattern.compile("(?i)(CREATE|ALTER|DROP|TRUNCATE)\\b");
    private static final Pattern ANALYZES = Pattern.compile("(?i)ANALY[SZ]E\\b");
    private static final Pattern DEFERRED = Pattern.compile("(?i)\\bINITIALLY\\s+DEFERRED\\b");
    private static final Pattern DROPS = Pattern.compile("(?is)DROP\\b|ALTER\\b.*\\bDROP\\b");
    private static final String CANNOT_COMMIT = "2D000";
    private static final int MAX_ROWS = 1_000_000;

    /** The rows of a {@code COPY}. */
    @FunctionalInterface
    interface Rows {
        void into(PsqlReader.Sink sink) throws IOException, SQLException;
    }

    private final SetUp.Session session;
    private final Connection connection;
    private final String schema;
    private final String searchPath;
    private @Nullable Savepoint block;
    /** A guess at those that the transaction holds. */
    private int locks;

    private boolean defers;
    private boolean wrote;

    /** Takes the schema that comes first on the connection's search path. */
    PsqlSession(SetUp.Session session, String schema) throws SQLException {
        this.session = session;
        this.schema = schema;
        connection = session.connection();
        searchPath = query("SHOW search_path").get(0).values().iterator().next().orElseThrow();
    }

    /** Returns the error of a statement that need not stop the set-up. */
    Optional<SQLException> execute(String sql, StatementKind kind, Rows rows, boolean stopsOnError)
            throws IOException, SQLException {
        boolean defines = DEFINITION.matcher(sql).lookingAt();
        // A table cannot be altered or indexed while checks of its rows are put off.
        if (block == null && defers && wrote && ALTERS.matcher(sql).lookingAt()) {
            commit();
        }
        defers = defers || (defines && DEFERRED.matcher(sql).find());
        wrote = wrote || !ALTERS.matcher(sql).lookingAt();
        Optional<SQLException> error = perform(sql, kind, rows, stopsOnError);
        if (kind == StatementKind.MAY_REPLACE || kind == StatementKind.MAY_COMMIT) {
            requireNothingReplaced();
        }
        locks += ANALYZES.matcher(sql).lookingAt()
                ? LOCKS_A_DEFINITION * (1 + CharMatcher.is(',').countIn(sql))
                : defines ? LOCKS_A_DEFINITION : 1;
        if (block == null && (kind == StatementKind.NEEDS_COMMIT || locks >= LOCKS_A_TRANSACTION)) {
            commit();
        }
        return error;
    }

    private Optional<SQLException> perform(String sql, StatementKind kind, Rows rows, boolean stopsOnError)
            throws IOException, SQLException {
        Optional<SQLException> error = Optional.empty();
        switch (kind) {
            case SKIPPED -> {}
            case BEGIN -> block = block == null ? connection.setSavepoint() : block;
            case COMMIT -> commit();
            case ROLLBACK -> {
                if (block != null) {
                    connection.rollback(block);
                }
                block = null;
            }
            case OUTSIDE_TRANSACTION -> {
                if (block == null) {
                    outside(sql);
                } else {
                    send(sql, kind, rows);
                }
            }
            case OPTIONAL ->
                attempt(() -> send(sql, kind, rows), state -> state.matches("42704|42501|0LP01|22023|0A000"));
            case MAY_COMMIT -> {
                error = attempt(
                        () -> send(sql, kind, rows),
                        state -> !stopsOnError || (block == null && state.equals(CANNOT_COMMIT)));
                if (error.filter(e -> SqlStates.of(e).equals(CANNOT_COMMIT)).isPresent()) {
                    outside(sql);
                    error = Optional.empty();
                }
            }
            default -> {
                if (stopsOnError
                        && kind == StatementKind.MAY_REPLACE
                        && DROPS.matcher(sql).lookingAt()) {
                    // As at the top of 'pg_dump --clean': what is not there need not be dropped.
                    attempt(() -> send(sql, kind, rows), state -> state.matches("42P01|42704|42883|3F000"));
                } else if (stopsOnError) {
                    send(sql, kind, rows);
                } else {
                    // Going on after this error would have the rest of the set-up work on somebody else's table.
                    error = attempt(() -> send(sql, kind, rows), state -> !state.equals("42P07"));
                }
            }
        }
        return error;
    }

    /** Each row's values by the names of their columns, in order. */
    List<Map<String, Optional<String>>> query(String sql) throws SQLException {
        List<Map<String, Optional<String>>> rows = new ArrayList<>();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setMaxRows(MAX_ROWS + 1);
            try (ResultSet result = statement.executeQuery(sql)) {
                while (result.next()) {
                    Map<String, Optional<String>> row = new LinkedHashMap<>();
                    for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                        String name = result.getMetaData().getColumnLabel(i);
                        row.put(
                                row.containsKey(name) ? name + " " + i : name,
                                Optional.ofNullable(result.getString(i)));
                    }
                    rows.add(row);
                }
            }
        }
        if (rows.size() > MAX_ROWS) {
            throw new ScriptException("the query has more than " + Format.number(MAX_ROWS) + " rows");
        }
        return rows;
    }

    /** A dump empties the search path, which the file after it does not expect. */
    void endFile() throws SQLException {
        requireNothingReplaced();
        query("SELECT set_config('search_path', " + Sql.literal(searchPath)
                + ", false) WHERE current_setting('search_path') IN ('', '\"\"')");
    }

    private void send(String sql, StatementKind kind, Rows rows) throws IOException, SQLException {
        Matcher creates = CREATE_SCHEMA.matcher(sql);
        if (kind == StatementKind.COPY_IN) {
            copy(sql, rows);
        } else if (creates.matches()
                && List.of(schema, "public")
                        .contains(
                                creates.group(1) == null
                                        ? Ascii.toLowerCase(creates.group(2))
                                        : creates.group(1).replace("\"\"", "\""))) {
            Workload.Work.of(sql.replaceFirst("(?i)SCHEMA", "SCHEMA IF NOT EXISTS"))
                    .run(connection);
        } else {
            // Outside a transaction, the drop of somebody else's index could not be taken back.
            Workload.Work.of(
                            kind == StatementKind.MAY_REPLACE
                                    ? sql.replaceFirst("(?i)^(DROP\\s+INDEX)\\s+CONCURRENTLY", "$1")
                                    : sql)
                    .run(connection);
        }
    }

    private void copy(String sql, Rows rows) throws IOException, SQLException {
        CopyIn copy;
        try {
            copy = connection.unwrap(PGConnection.class).getCopyAPI().copyIn(sql);
        } catch (SQLException e) {
            rows.into(text -> {});
            throw e;
        }
        try {
            rows.into(text -> {
                byte[] bytes = text.getBytes(UTF_8);
                copy.writeToCopy(bytes, 0, bytes.length);
            });
            copy.endCopy();
        } finally {
            if (copy.isActive()) {
                copy.cancelCopy();
            }
        }
    }

    @FunctionalInterface
    private interface Sending {
        void run() throws IOException, SQLException;
    }

    private Optional<SQLException> attempt(Sending sending, Predicate<String> tolerated)
            throws IOException, SQLException {
        Savepoint before = connection.setSavepoint();
        try {
            sending.run();
            connection.releaseSavepoint(before);
            return Optional.empty();
        } catch (SQLException e) {
            if (SqlStates.isConnectionLoss(e)
                    || SqlStates.of(e).matches("5[37].*")
                    || !tolerated.test(SqlStates.of(e))) {
                throw e;
            }
            connection.rollback(before);
            connection.releaseSavepoint(before);
            return Optional.of(e);
        }
    }

    private void outside(String sql) throws SQLException {
        commit();
        connection.setAutoCommit(true);
        try {
            Workload.Work.of(sql).run(connection);
        } finally {
            if (!connection.isClosed()) {
                connection.setAutoCommit(false);
            }
        }
    }

    private void commit() throws SQLException {
        requireNothingReplaced();
        session.commit();
        block = null;
        locks = 0;
        wrote = false;
    }

    private void requireNothingReplaced() {
        session.replaced().ifPresent(object -> {
            throw new ScriptException("this would drop, empty or replace the " + Format.oneLine(object)
                    + ", which pgsoak did not create");
        });
    }
}
