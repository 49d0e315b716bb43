package io.pgsoak.fault;

import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.pg.Failures;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import org.slf4j.LoggerFactory;

/** One connection of a fault. All have the same name, so that it tells the detectors nothing. */
public final class Session implements AutoCloseable {
    private static final Duration LONGEST_STATEMENT = Duration.ofMinutes(2);
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Connection connection;

    public Session(Database database) {
        try {
            connection = database.connect("client");
            connection.setNetworkTimeout(Runnable::run, (int) LONGEST_STATEMENT.toMillis());
        } catch (SQLException e) {
            throw Failures.explain("Cannot connect to " + database.place(), e);
        }
    }

    public void execute(String... statements) {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw refused(e);
        }
    }

    /** The answer to a query for one number. */
    public long number(String query) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw refused(e);
        }
    }

    /** Waits until a query returns a row. */
    public void await(String what, String query) throws InterruptedException {
        for (Duration left = LONGEST_WAIT;
                number("SELECT count(*) FROM (" + query + ") found") == 0;
                left = left.minus(POLL)) {
            if (left.isNegative()) {
                throw SoakException.unable(
                        "Waited " + Words.duration(LONGEST_WAIT) + " in vain until " + what + ".",
                        "The machine may be overloaded. Try fewer --jobs.");
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    /** Disconnects, which rolls back what is open. */
    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            LoggerFactory.getLogger(Session.class).debug("Cannot close a session in order.", e);
        }
    }

    /** Disconnects a session that another thread may be waiting on. */
    void abort() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            LoggerFactory.getLogger(Session.class).debug("Cannot abort a session.", e);
        }
    }

    private static SoakException refused(SQLException error) {
        return Failures.explain("A statement of the drill failed", error);
    }
}
