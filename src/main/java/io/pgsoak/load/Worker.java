package io.pgsoak.load;

import io.pgsoak.model.Words;
import io.pgsoak.pg.Backoff;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import io.pgsoak.pg.SqlStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** One client: a thread and a connection that run transactions until told to stop. No error ends it. */
final class Worker implements Runnable {
    /** A transaction that has met this many conflicts counts as failed. */
    private static final int MOST_ATTEMPTS = 100;

    private static final long IDLE_NANOS = Duration.ofMillis(20).toNanos();

    /** What workers of one kind share. */
    record Crew(
            Database database,
            String purpose,
            Scoreboard scoreboard,
            @Nullable Schedule schedule,
            Complaints complaints,
            LongSupplier nanos,
            BooleanSupplier running) {}

    private final Crew crew;
    private final Terminal terminal;
    private final Backoff backoff = new Backoff();
    private volatile @Nullable Connection connection;

    Worker(Crew crew, Terminal terminal) {
        this.crew = crew;
        this.terminal = terminal;
    }

    void connect() throws SQLException {
        Connection opened = crew.database.connect(crew.purpose);
        connection = opened;
        crew.scoreboard.connectionsChanged(1);
        try {
            terminal.attach(opened);
        } catch (SQLException e) {
            disconnect();
            throw e;
        }
    }

    @Override
    public void run() {
        Schedule schedule = crew.schedule;
        while (reconnect()) {
            long due = schedule == null ? 0 : schedule.claim();
            if (!waitUntil(due)) {
                break;
            }
            transact(schedule == null ? crew.nanos.getAsLong() : due);
        }
        disconnect();
    }

    /** Cuts the connection from another thread, under a statement that does not return. */
    void abort() {
        Connection open = connection;
        try {
            if (open != null) {
                open.abort(Runnable::run);
            }
        } catch (SQLException e) {
            crew.complaints.add("Cannot cut a client's connection", e);
        }
    }

    void disconnect() {
        Connection open = connection;
        if (open == null) {
            return;
        }
        connection = null;
        crew.scoreboard.connectionsChanged(-1);
        try {
            open.close();
        } catch (SQLException e) {
            crew.complaints.add("Cannot close a client's connection", e);
        }
    }

    private void transact(long due) {
        int type = 0;
        try {
            type = terminal.next();
            long sent = crew.nanos.getAsLong();
            if (type == Terminal.NOTHING) {
                waitUntil(sent + IDLE_NANOS);
                return;
            }
            Terminal.Outcome outcome = execute(type);
            crew.scoreboard.finished(type, outcome, due, sent, crew.nanos.getAsLong());
            backoff.reset();
        } catch (SQLException | RuntimeException e) {
            String state = SqlStates.of(e);
            // A server that has turned read-only may have a successor among the URL's other hosts.
            if (SqlStates.isConnectionLoss(e) || state.equals(SqlStates.READ_ONLY) || isClosed()) {
                disconnect();
            }
            // A session that idled out ran nothing, so its transaction is owed, not failed.
            if (state.equals(SqlStates.IDLE_SESSION_TIMEOUT) && reconnect()) {
                transact(due);
                return;
            }
            crew.scoreboard.failed(
                    type,
                    Words.quote(Failures.describe(e)) + (state.isEmpty() ? "" : " (SQLSTATE " + state + ")"),
                    due,
                    crew.nanos.getAsLong());
            if (crew.running.getAsBoolean()) {
                crew.complaints.add("A transaction failed", e);
            }
            // Without a pause, an error that is sure to come again would flood the server's log.
            pause();
        }
    }

    private Terminal.Outcome execute(int type) throws SQLException {
        for (int attempt = 1; ; attempt++) {
            try {
                return terminal.execute();
            } catch (SQLException e) {
                if (attempt == MOST_ATTEMPTS || !SqlStates.isConflict(e)) {
                    throw e;
                }
                crew.scoreboard.retried(type);
            }
        }
    }

    /** Returns once there is a connection, or false once the load is to stop. */
    private boolean reconnect() {
        while (connection == null && crew.running.getAsBoolean()) {
            try {
                connect();
            } catch (SQLException | RuntimeException e) {
                crew.complaints.add("A client cannot reconnect", e);
                pause();
            }
        }
        return crew.running.getAsBoolean();
    }

    private boolean isClosed() {
        Connection open = connection;
        try {
            return open == null || open.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    private void pause() {
        waitUntil(crew.nanos.getAsLong() + backoff.next().toNanos());
    }

    private boolean waitUntil(long nanos) {
        while (crew.running.getAsBoolean()) {
            long wait = nanos - crew.nanos.getAsLong();
            if (wait <= 0) {
                return true;
            }
            LockSupport.parkNanos(wait);
        }
        return false;
    }
}
