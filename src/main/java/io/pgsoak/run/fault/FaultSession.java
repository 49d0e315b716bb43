package io.pgsoak.run.fault;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Quietly;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** One connection of a fault. All have the same name, so that it tells the detectors nothing. */
final class FaultSession implements AutoCloseable {
    private static final Duration MAX_STATEMENT = Duration.ofMinutes(2);
    private static final Duration MAX_WAIT = Duration.ofSeconds(30);
    private static final Duration POLL = Duration.ofMillis(50);

    private final Connection connection;

    FaultSession(Database database) {
        try {
            connection = database.connect("client");
            connection.setNetworkTimeout(Runnable::run, (int) MAX_STATEMENT.toMillis());
            execute(Database.KEEP_ALIVE);
        } catch (SQLException e) {
            throw Failures.explain("Cannot connect to " + database.place(), e);
        }
    }

    /** Like {@code \gexec}, it also runs the values that a query returns in a first column named {@code run}. */
    void execute(String... statements) {
        try (Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                if (statement.execute(sql)) {
                    execute(generated(statement.getResultSet()));
                }
            }
        } catch (SQLException e) {
            throw refused(e);
        }
    }

    /** The answer to a query for one number. */
    long number(String query) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw refused(e);
        }
    }

    /** Waits until a query returns a row. */
    void await(String what, String query) throws InterruptedException {
        for (Duration left = MAX_WAIT;
                number("SELECT count(*) FROM (" + query + ") found") == 0;
                left = left.minus(POLL)) {
            if (left.isNegative()) {
                throw SoakException.unable(
                        "Waited " + Format.duration(MAX_WAIT) + " in vain until " + what + ".",
                        "The machine may be overloaded. Try fewer --jobs.");
            }
            Thread.sleep(POLL.toMillis());
        }
    }

    /** Disconnects, which rolls back what is open. */
    @Override
    public void close() {
        Quietly.close(connection);
    }

    /** Disconnects a session that another thread may be waiting on. */
    void abort() {
        Quietly.close(() -> connection.abort(Runnable::run));
    }

    private static SoakException refused(SQLException error) {
        return Failures.explain("A statement of the drill failed", error);
    }

    private static String[] generated(ResultSet rows) throws SQLException {
        List<String> statements = new ArrayList<>();
        while (rows.next()
                && rows.getMetaData().getColumnCount() > 0
                && rows.getMetaData().getColumnLabel(1).equals("run")) {
            statements.add(rows.getString(1));
        }
        return statements.toArray(String[]::new);
    }
}
