package io.pgsoak.load.driver;

import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.TransactionRunner;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One client's connection, which is lost, retired and opened again. Only {@link #current} and {@link #abort} are for other threads. */
final class ClientConnection {
    private final ConnectionSource source;
    private final String purpose;
    private final TransactionRunner runner;
    private final TransactionRecorder recorder;
    private final RateLimitedErrorLog errorLog;
    private volatile @Nullable Connection connection;

    private boolean cutOff;

    ClientConnection(
            ConnectionSource source,
            String purpose,
            TransactionRunner runner,
            TransactionRecorder recorder,
            RateLimitedErrorLog errorLog) {
        this.source = source;
        this.purpose = purpose;
        this.runner = runner;
        this.recorder = recorder;
        this.errorLog = errorLog;
    }

    boolean isOpen() {
        return connection != null;
    }

    Terminal.Outcome execute() throws SQLException {
        return runner.execute();
    }

    void open() throws SQLException {
        attach(source.open(purpose, false));
    }

    /** Tries until there is a connection, or until it is no longer wanted. */
    boolean openWhile(BooleanSupplier wanted) {
        while (connection == null && wanted.getAsBoolean()) {
            try {
                Connection opened = cutOff ? source.reopen(purpose, wanted) : source.open(purpose, false);
                if (opened != null) {
                    attach(opened);
                }
            } catch (SQLException | RuntimeException e) {
                setCutOff(true);
                recorder.explain(Failures.quote(e));
                errorLog.add("A client cannot reconnect", e);
            }
        }
        return wanted.getAsBoolean();
    }

    boolean isBrokenBy(Exception error) {
        Connection open = connection;
        try {
            return SqlStates.isConnectionLoss(error) || open == null || open.isClosed();
        } catch (SQLException e) {
            return true;
        }
    }

    /** Gives up a connection that has failed. */
    void lose() {
        source.doubt();
        setCutOff(true);
        close();
    }

    /** Gives up the connection for a while, in which anything may happen to the server. */
    void rest() {
        source.doubt();
        setCutOff(false);
        close();
    }

    void close() {
        Connection open = connection;
        if (open == null) {
            return;
        }
        connection = null;
        recorder.connectionsChanged(-1);
        try {
            open.close();
        } catch (SQLException e) {
            errorLog.add("Cannot close a client's connection", e);
        }
    }

    /** For another thread to cancel its statement. */
    Optional<Connection> current() {
        return Optional.ofNullable(connection);
    }

    /** Cuts the connection under a statement that does not return. */
    void abort() {
        Connection open = connection;
        try {
            if (open != null) {
                open.abort(Runnable::run);
            }
        } catch (SQLException e) {
            errorLog.add("Cannot cut a client's connection", e);
        }
    }

    private void attach(Connection opened) throws SQLException {
        connection = opened;
        recorder.connectionsChanged(1);
        try {

            if (source.endpoint().isShared()) {
                runner.attachShared(opened);
            } else {
                runner.attach(opened);
            }
        } catch (SQLException e) {
            close();
            throw e;
        }
        setCutOff(false);
    }

    private void setCutOff(boolean now) {
        if (now != cutOff) {
            cutOff = now;
            recorder.cutOffChanged(now ? 1 : -1);
        }
    }
}
