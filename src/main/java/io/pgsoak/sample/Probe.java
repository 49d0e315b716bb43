package io.pgsoak.sample;

import com.google.common.base.Throwables;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.ServerVersion;
import io.pgsoak.pg.Sql;
import io.pgsoak.pg.SqlStates;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A sampling connection: in autocommit, with short time limits, opened on first use and again after it is lost. For one thread. */
final class Probe implements AutoCloseable {
    private static final Duration STATEMENT_TIMEOUT = Duration.ofSeconds(8);
    private static final Duration NETWORK_TIMEOUT = STATEMENT_TIMEOUT.plusSeconds(2);
    private static final Duration LOCK_TIMEOUT = Duration.ofMillis(200);

    private record Session(Handle handle, ServerVersion version, Map<String, String> queries) {}

    private final Jdbi jdbi;
    private final String schema;
    private @Nullable Session session;

    Probe(Database database, String schema) {
        this.jdbi = database.jdbi("sampler");
        this.schema = schema;
    }

    /** Runs the query of that name which fits the server. It may use {@code :schema}. */
    List<Row> rows(String query) {
        boolean wasOpen = session != null;
        try {
            return run(query);
        } catch (JdbiException e) {
            // A connection that idled out or was cut since the last sample says nothing about the server.
            if (wasOpen
                    && session == null
                    && !(Throwables.getRootCause(e) instanceof java.net.SocketTimeoutException)) {
                return run(query);
            }
            throw e;
        }
    }

    Row row(String query) {
        return rows(query).get(0);
    }

    @Override
    public void close() {
        Session open = session;
        session = null;
        try {
            if (open != null) {
                open.handle.close();
            }
        } catch (JdbiException e) {
            LoggerFactory.getLogger(Probe.class).debug("A sampling connection did not close cleanly.", e);
        }
    }

    private List<Row> run(String query) {
        try {
            Session open = session == null ? connect() : session;
            session = open;
            String sql = open.queries.computeIfAbsent(query, name -> Sql.fileFor(Probe.class, name, open.version));
            return open.handle
                    .createQuery(sql)
                    .bind("schema", schema)
                    .mapToMap()
                    .map(Row::new)
                    .list();
        } catch (JdbiException e) {
            if (SqlStates.isConnectionLoss(e)) {
                close();
            }
            throw e;
        }
    }

    private Session connect() {
        Handle handle = jdbi.open();
        try {
            handle.getConnection().setNetworkTimeout(Runnable::run, (int) NETWORK_TIMEOUT.toMillis());
            handle.execute("SET statement_timeout = " + STATEMENT_TIMEOUT.toMillis() + "; SET lock_timeout = "
                    + LOCK_TIMEOUT.toMillis()
                    + "; SET jit = off; SET default_transaction_isolation = 'read committed'");
            return new Session(handle, ServerVersion.of(handle), new HashMap<>());
        } catch (SQLException | JdbiException e) {
            handle.close();
            throw new org.jdbi.v3.core.ConnectionException(e);
        }
    }
}
