package io.pgsoak.sample;

import com.google.common.base.Throwables;
import io.pgsoak.os.Quietly;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.ServerVersion;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;
import org.jspecify.annotations.Nullable;

/**
 * A sampling connection: read-only, in autocommit, with short time limits, and opened whenever it is needed. For one
 * thread.
 */
public final class SamplerConnection implements AutoCloseable {
    /** Two seconds more than the statement timeout in {@code session.13.sql}. */
    private static final Duration NETWORK_TIMEOUT = Duration.ofSeconds(10);

    /** Logging in is a transaction, and so are asking the version and setting up the session. */
    private static final int TRANSACTIONS_TO_CONNECT = 3;

    /**
     * An open connection.
     *
     * @param facts the row of {@code session.13.sql}
     * @param queries for each name, the files that may still fit this server, newest first
     */
    private record Session(Handle handle, ServerVersion version, QueryRow facts, Map<String, Deque<String>> queries) {}

    private final Database database;
    private final Jdbi jdbi;
    private final String schema;
    private final SamplingOverhead overhead;
    private @Nullable Session session;
    private int failovers;

    /** Takes the schema whose tables are watched; an empty one stands for all. */
    SamplerConnection(Database database, String schema, SamplingOverhead overhead) {
        this.database = database;
        this.jdbi = database.jdbi("sampler");
        this.schema = schema;
        this.overhead = overhead;
    }

    /** For a look at a whole database outside of a run. */
    public static SamplerConnection once(Database database) {
        return new SamplerConnection(database, "", new SamplingOverhead());
    }

    public List<QueryRow> rows(String query) {
        return rows(query, Map.of());
    }

    /**
     * Runs the newest file of that name that works on this server. A development build may have a version's number
     * before it has that version's catalog, so an older file is tried if the newer names something that is not there.
     */
    public List<QueryRow> rows(String query, Map<String, ?> arguments) {
        return connected(open -> {
            Deque<String> files = open.queries.computeIfAbsent(
                    query, name -> new ArrayDeque<>(Sql.filesFor(SamplerConnection.class, name, open.version)));
            while (true) {
                try {
                    overhead.count(1);
                    return open.handle
                            .createQuery(files.getFirst())
                            .bind("schema", schema)
                            .bindMap(arguments)
                            .scanResultSet((results, context) -> {
                                try (context) {
                                    return QueryRow.readAll(results.get());
                                }
                            });
                } catch (JdbiException e) {
                    if (files.size() == 1 || !SqlStates.isUndefined(e)) {
                        throw e;
                    }
                    files.removeFirst();
                }
            }
        });
    }

    /** The server's settings, without those of the URL's {@code options}, whose values count as secrets. */
    public List<QueryRow> settings() {
        return rows(
                "settings",
                Map.of(
                        "options",
                        String.join(" ", database.address().options().settings().keySet())));
    }

    public QueryRow row(String query) {
        return rows(query).get(0);
    }

    /**
     * Runs SQL that holds names or expressions from the catalog or the user, and returns the rows of its last query. It
     * goes past Jdbi and unprepared, so that no colon or question mark in it is taken for a parameter.
     *
     * @param maxRows 0 for all
     */
    public List<QueryRow> run(String sql, int maxRows) {
        List<List<QueryRow>> results = results(sql, maxRows);
        return results.isEmpty() ? List.of() : results.get(results.size() - 1);
    }

    /** The same for SQL that reads a table's rows, which the server counts as it does the load's. */
    public List<QueryRow> scan(long table, String sql) {
        String counts = Sql.file(SamplerConnection.class, "own_reads.sql").replace("@oid", table + "::oid");
        List<List<QueryRow>> results = results(counts + ";" + sql + ";" + counts, 0);
        overhead.read(
                table, results.get(0).get(0), results.get(results.size() - 1).get(0));
        return results.get(results.size() - 2);
    }

    private List<List<QueryRow>> results(String sql, int maxRows) {
        return connected(open -> {
            overhead.count(1);
            try (Statement statement = open.handle.getConnection().createStatement()) {
                statement.setEscapeProcessing(false);
                statement.setMaxRows(maxRows);
                List<List<QueryRow>> results = new ArrayList<>();
                for (boolean rows = statement.execute(sql);
                        rows || statement.getUpdateCount() >= 0;
                        rows = statement.getMoreResults()) {
                    if (rows) {
                        results.add(QueryRow.readAll(statement.getResultSet()));
                    }
                }
                return results;
            } catch (SQLException e) {
                throw new UnableToExecuteStatementException(e, null);
            }
        });
    }

    /** Work that makes its own queries. */
    @FunctionalInterface
    public interface Queries {
        void run(Statement statement) throws SQLException;
    }

    public void use(Queries queries) {
        connected(open -> {
            overhead.count(1);
            try (Statement statement = open.handle.getConnection().createStatement()) {
                queries.run(statement);
                return open;
            } catch (SQLException e) {
                throw new UnableToExecuteStatementException(e, null);
            }
        });
    }

    /**
     * Gives up the connection if SQL of the user's has left a transaction open, whose snapshot would hold vacuum back.
     */
    public void leaveTransaction() {
        if (session != null
                && session.handle.getConnection() instanceof org.postgresql.core.BaseConnection connection
                && connection.getTransactionState() != org.postgresql.core.TransactionState.IDLE) {
            close();
        }
    }

    public int major() {
        return connected(Session::version).major();
    }

    /** Whether the user has {@code pg_monitor}'s privileges. */
    public boolean isMonitor() {
        return facts().is("monitor");
    }

    /** What does not change during a session: {@code pid}, {@code client_port}, {@code data_directory} and so on. */
    public QueryRow facts() {
        return connected(Session::facts);
    }

    /** The statement that gives the user a role or a privilege. */
    public String grant(String what) {
        return "GRANT " + what + " TO " + facts().text("role") + ";";
    }

    public SamplingOverhead overhead() {
        return overhead;
    }

    @Override
    public void close() {
        Session open = session;
        session = null;
        if (open != null) {
            overhead.disconnected(open.facts.whole("pid"));
            Quietly.close(open.handle);
        }
    }

    private <T> T connected(Function<Session, T> work) {
        if (failovers != database.failovers()) {
            failovers = database.failovers();
            close();
        }
        boolean wasOpen = session != null;
        try {
            Session open = session == null ? connect() : session;
            session = open;
            return work.apply(open);
        } catch (JdbiException e) {
            if (!SqlStates.isConnectionLoss(e)) {
                throw e;
            }
            close();
            // A connection that idled out or was cut since the last sample says nothing about the server.
            if (wasOpen && !(Throwables.getRootCause(e) instanceof java.net.SocketTimeoutException)) {
                return connected(work);
            }
            throw e;
        }
    }

    private Session connect() {
        Handle handle = jdbi.open();
        try (Statement statement = handle.getConnection().createStatement()) {
            overhead.count(TRANSACTIONS_TO_CONNECT);
            handle.getConnection().setNetworkTimeout(Runnable::run, (int) NETWORK_TIMEOUT.toMillis());
            QueryRow facts = QueryRow.readAll(
                            statement.executeQuery(Sql.file(SamplerConnection.class, "session.13.sql")))
                    .get(0);
            Session opened = new Session(handle, ServerVersion.of(handle), facts, new HashMap<>());
            overhead.connected(facts.whole("pid"));
            return opened;
        } catch (SQLException | JdbiException e) {
            handle.close();
            throw new ConnectionException(e);
        }
    }
}
