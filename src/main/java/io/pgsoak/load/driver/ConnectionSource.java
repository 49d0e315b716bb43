package io.pgsoak.load.driver;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.postgres.Backoff;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Where the clients get their connections. While the server refuses, one of them tries for all. After an outage nobody
 * passes until the server accepts writes and has been held against the ledger, since new commits would cover a loss up.
 */
final class ConnectionSource {
    private static final int MAX_AT_ONCE = 8;

    /** With more clients than this, their buffers are much of pgsoak's memory. */
    private static final int MANY_CLIENTS = 2000;

    private static final Duration MAX_PAUSE = Duration.ofMillis(500);
    private static final int CHECK_SECONDS = 10;

    /** Where the target cannot be asked whether a client's backend is at work, a client waits this long for an answer. */
    private static final Duration MAX_BLIND_WAIT = Duration.ofMinutes(3);

    private final Endpoint endpoint;
    private final CommitLedger ledger;
    private final RateLimitedErrorLog errorLog;
    private final boolean lasting;
    private final boolean small;
    private final Semaphore turns = new Semaphore(MAX_AT_ONCE);
    private final Object probeLock = new Object();
    private final Backoff backoff = new Backoff();
    private final AtomicLong doubts = new AtomicLong(1);

    private volatile long cleared;
    private volatile boolean refusing;
    private volatile boolean synchronous = true;

    /** Takes whether connections serve more than one transaction, and so are worth setting up. */
    ConnectionSource(
            Endpoint endpoint, CommitLedger ledger, RateLimitedErrorLog errorLog, boolean lasting, int clients) {
        this.lasting = lasting;
        small = clients > MANY_CLIENTS;
        this.endpoint = endpoint;
        this.ledger = ledger;
        this.errorLog = errorLog;
    }

    Endpoint endpoint() {
        return endpoint;
    }

    /** Hears that the server may have been away, so that the next connection is checked. */
    void doubt() {
        doubts.incrementAndGet();
    }

    /** Whether the clients' commits wait for the WAL to be flushed, as last seen. */
    boolean isSynchronous() {
        return synchronous;
    }

    /** One attempt for a client that has been cut off; null if it is no longer wanted when its turn comes. */
    @Nullable
    Connection reopen(String purpose, BooleanSupplier wanted) throws SQLException {
        turns.acquireUninterruptibly();
        try {
            synchronized (probeLock) {
                if (refusing && wanted.getAsBoolean()) {
                    Uninterruptibles.sleepUninterruptibly(Collections.min(List.of(backoff.next(), MAX_PAUSE)));
                    return open(purpose, true);
                }
                backoff.reset();
            }
            return wanted.getAsBoolean() ? open(purpose, true) : null;
        } finally {
            turns.release();
        }
    }

    Connection open(String purpose, boolean cutOff) throws SQLException {
        long doubted = doubts.get();
        try {
            Connection connection = small
                    ? endpoint.database().connectSmall(purpose)
                    : endpoint.database().connect(purpose);
            if (endpoint.kind() != Endpoint.Kind.TARGET && connection.getNetworkTimeout() == 0) {
                connection.setNetworkTimeout(Runnable::run, (int) MAX_BLIND_WAIT.toMillis());
            }
            boolean checked = endpoint.kind() != Endpoint.Kind.STANDBY && (cutOff || cleared < doubted);
            if (checked || lasting) {
                admit(connection, checked, doubted);
            }
            refusing = false;
            return connection;
        } catch (SQLException e) {
            refusing = true;
            doubt();
            throw e;
        }
    }

    private void admit(Connection connection, boolean checked, long doubted) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            int usualMillis = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, (CHECK_SECONDS + 2) * 1000);
            statement.setQueryTimeout(CHECK_SECONDS);
            if (!endpoint.isShared()) {
                statement.execute(Database.KEEP_ALIVE);
            }
            if (checked) {
                requireWritable(statement);
                compare(statement, doubted);
            }
            connection.setNetworkTimeout(Runnable::run, usualMillis);
        } catch (SQLException e) {
            connection.close();
            throw e;
        }
    }

    private void requireWritable(Statement statement) throws SQLException {
        try (ResultSet row = statement.executeQuery(
                "SELECT current_setting('transaction_read_only')::boolean, current_setting('synchronous_commit') != 'off'")) {
            if (!row.next() || row.getBoolean(1)) {
                throw new SQLException("the server is a standby or is read-only", SqlStates.READ_ONLY);
            }
            synchronous = row.getBoolean(2);
        }
    }

    private synchronized void compare(Statement statement, long doubted) throws SQLException {
        try {
            if (cleared < doubted) {
                ledger.compare(statement);
            }
        } catch (SQLException e) {
            if (SqlStates.isConnectionLoss(e)) {
                throw e;
            }
            errorLog.add("Cannot look for lost commits", e);
            ledger.markUnchecked();
        }
        cleared = Math.max(cleared, doubted);
    }
}
