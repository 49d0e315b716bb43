package io.pgsoak.capture.source;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Quietly;
import io.pgsoak.postgres.Backoff;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.io.UncheckedIOException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/**
 * The database that is captured. Each query is a read-only transaction with short time limits, and leaves nothing in its
 * session, so that a pooler may lend that to the application next.
 */
public final class SourceDatabase implements AutoCloseable {
    private static final ObjectMapper ROWS = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();
    private static final String SETTINGS = """
            SELECT pg_catalog.set_config(name, value, true) FROM (VALUES ('transaction_read_only', 'on'), ('statement_timeout', '30s'),
                ('lock_timeout', '200ms'), ('jit', 'off'), ('max_parallel_workers_per_gather', '0'), ('row_security', 'off'),
                ('TimeZone', 'UTC'), ('DateStyle', 'ISO'), ('standard_conforming_strings', 'on'), ('search_path', %s)) pgsoak_result (name, value);
            """;
    private static final Duration NETWORK_TIMEOUT = Duration.ofSeconds(35);
    private static final int ATTEMPTS = 5;

    private final Database database;
    private @Nullable Connection connection;
    private long queries;

    public SourceDatabase(ConnectionString address) {
        database = new Database(address).unprepared();
    }

    Database database() {
        return database;
    }

    /** How many transactions it has added to the server's count. */
    long queries() {
        return queries;
    }

    /** Whether a pooler stands before the server. One makes up the process id that it gives at login. */
    boolean isPooled() {
        record Backend(int pid) {}
        try {
            return query("SELECT pg_backend_pid() AS pid", Backend.class).get(0).pid
                    != open().unwrap(PGConnection.class).getBackendPID();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Runs a file, with SQL in the place of each {@code @name}. It is tried again if a lock or the network is in the way. */
    <T> List<T> read(String file, Class<T> row, Map<String, ?> arguments) {
        String sql = Sql.file(SourceDatabase.class, file + ".sql");
        for (Map.Entry<String, ?> argument : arguments.entrySet()) {
            sql = sql.replace("@" + argument.getKey(), String.valueOf(argument.getValue()));
        }
        Backoff backoff = new Backoff();
        for (int attempt = 1; ; attempt++) {
            try {
                return query(sql, row);
            } catch (SQLException e) {
                if (attempt == ATTEMPTS
                        || !(SqlStates.isConnectionLoss(e) || SqlStates.of(e).equals(SqlStates.LOCK_NOT_AVAILABLE))) {
                    throw failure(e);
                }
                Uninterruptibles.sleepUninterruptibly(backoff.next());
            }
        }
    }

    <T> List<T> query(String sql, Class<T> row) throws SQLException {
        return send(
                "pg_catalog",
                "SELECT pg_catalog.to_json(pgsoak_result) FROM (" + sql + "\n) pgsoak_result",
                statement -> {
                    List<T> rows = new ArrayList<>();
                    try (ResultSet results = statement.getResultSet()) {
                        while (results.next()) {
                            rows.add(ROWS.readValue(results.getString(1), row));
                        }
                    } catch (JsonProcessingException e) {
                        throw new UncheckedIOException(e);
                    }
                    return rows;
                });
    }

    /** Whether the server finds nothing wrong with a statement, which it only parses. Takes a search path. */
    public boolean parses(String sql, String path) {
        try {
            return send(path, "PREPARE pgsoak_capture AS " + sql + "\n; DEALLOCATE pgsoak_capture", statement -> true);
        } catch (SQLException e) {
            return !SqlStates.of(e).matches("(22|0A|42(?!501)).*");
        }
    }

    @FunctionalInterface
    private interface Answer<T> {
        T of(Statement statement) throws SQLException;
    }

    private <T> T send(String path, String sql, Answer<T> answer) throws SQLException {
        try (Statement statement = open().createStatement()) {
            queries++;
            statement.setEscapeProcessing(false);
            statement.execute(SETTINGS.formatted(Sql.literal(path)) + sql);
            statement.getMoreResults();
            return answer.of(statement);
        } catch (SQLException e) {
            if (SqlStates.isConnectionLoss(e)) {
                close();
            }
            throw e;
        }
    }

    private Connection open() throws SQLException {
        if (connection == null) {
            connection = database.connect("capture");
            connection.setNetworkTimeout(Runnable::run, (int) NETWORK_TIMEOUT.toMillis());
        }
        return connection;
    }

    private SoakException failure(SQLException error) {
        return Failures.explain("Cannot read " + database.place(), error);
    }

    @Override
    public void close() {
        Optional.ofNullable(connection).ifPresent(Quietly::close);
        connection = null;
    }
}
