package io.pgsoak.load.workload;

import java.sql.Connection;
import java.sql.SQLException;

/** Runs a client's transactions on one connection. It is used by one thread, and outlives its connections. */
public interface TransactionRunner {
    /** Prepares its statements on a new connection. */
    void attach(Connection connection) throws SQLException;

    /** Takes the place of {@link #attach} behind a pooler that shares its sessions, which it must leave as they are. */
    default void attachShared(Connection connection) throws SQLException {
        attach(connection);
    }

    /** Runs the transaction that was drawn. After a conflict it is called again, for the same input. */
    Terminal.Outcome execute() throws SQLException;
}
