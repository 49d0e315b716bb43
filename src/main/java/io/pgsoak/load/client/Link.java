package io.pgsoak.load.client;

import io.pgsoak.load.Runner;
import io.pgsoak.load.Terminal;
import io.pgsoak.pg.Failures;
import io.pgsoak.pg.SqlStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** One client's connection, which is lost, retired and opened again. Only {@link #abort} is for other threads. */
public final class Link {
    private final Gate gate;
    private final String purpose;
    private final Runner runner;
    private final Scoreboard scoreboard;
    private final Complaints complaints;
    private volatile @Nullable Connection connection;

    private boolean cutOff;

    Link(Gate gate, String purpose, Runner runner, Scoreboard scoreboard, Complaints complaints) {
        this.gate = gate;
        this.purpose = purpose;
        this.runner = runner;
        this.scoreboard = scoreboard;
        this.complaints = complaints;
    }

    boolean isOpen() {
        return connection != null;
    }

    Terminal.Outcome execute() throws SQLException {
        return runner.execute();
    }

    public void open() throws SQLException {
        attach(gate.open(purpose, false));
    }

    /** Tries until there is a connection, or until it is no longer wanted. */
    boolean openWhile(BooleanSupplier wanted) {
        while (connection == null && wanted.getAsBoolean()) {
            try {
                Connection opened = cutOff ? gate.reopen(purpose, wanted) : gate.open(purpose, false);
                if (opened != null) {
                    attach(opened);
                }
            } catch (SQLException | RuntimeException e) {
                setCutOff(true);
                scoreboard.explain(Failures.quote(e));
                complaints.add("A client cannot reconnect", e);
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
        gate.doubt();
        setCutOff(true);
        close();
    }

    /** Gives up the connection for a while, in which anything may happen to the server. */
    void rest() {
        gate.doubt();
        setCutOff(false);
        close();
    }

    public void close() {
        Connection open = connection;
        if (open == null) {
            return;
        }
        connection = null;
        scoreboard.connectionsChanged(-1);
        try {
            open.close();
        } catch (SQLException e) {
            complaints.add("Cannot close a client's connection", e);
        }
    }

    /** Cuts the connection under a statement that does not return. */
    public void abort() {
        Connection open = connection;
        try {
            if (open != null) {
                open.abort(Runnable::run);
            }
        } catch (SQLException e) {
            complaints.add("Cannot cut a client's connection", e);
        }
    }

    private void attach(Connection opened) throws SQLException {
        connection = opened;
        scoreboard.connectionsChanged(1);
        try {

            if (gate.entrance().isShared()) {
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
            scoreboard.cutOffChanged(now ? 1 : -1);
        }
    }
}
