package io.pgsoak.postgres;

import io.pgsoak.config.connection.ConnectionString;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;

/** What stands between a client and the server's sessions. */
public enum Pooling {
    /** Nothing, or a pooler that gives each client a session of its own. */
    NONE,
    /** A pooler that lends a session for each transaction, and sees to it that prepared statements follow. */
    PREPARING,
    /** One that does not, such as PgBouncer before 1.21. */
    PLAIN;

    private static final int ROUNDS = 6;
    private static final int NETWORK_MILLIS = 10_000;

    /** Finds out by trying, and leaves nothing behind in any session. */
    public static Pooling behind(Database database) throws SQLException {
        Database plain = database.unprepared();
        try (Connection one = plain.connect("set-up")) {
            one.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
            long pid = backend(one);
            // A pooler makes up the process id that it gives at login.
            if (pid == one.unwrap(PGConnection.class).getBackendPID()) {
                return NONE;
            }
            try (Connection other = plain.connect("set-up")) {
                other.setNetworkTimeout(Runnable::run, NETWORK_MILLIS);
                for (int round = 0; round < ROUNDS; round++) {
                    if (backend(other) == pid || backend(one) != pid) {
                        return renamesStatements(one) ? PREPARING : PLAIN;
                    }
                }
            }
            return NONE;
        }
    }

    /**
     * The console of the PgBouncer at an address. It knows only the simple protocol, and refuses the SET that the driver sends
     * to a server with its version number. The driver leaves that out for a replication connection, and does not ask for one of
     * a server that it takes to be older than 9.4.
     */
    public static Database console(ConnectionString pooler) {
        return new Database(new ConnectionString(
                        pooler.addresses(), "pgbouncer", pooler.user(), pooler.password(), pooler.properties())
                .with(ConnectionString.SESSION_KIND, "any")
                .with("preferQueryMode", "simple")
                .with("replication", "false")
                .with("assumeMinServerVersion", "9.0"));
    }

    private static long backend(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT pg_backend_pid()")) {
            return row.next() ? row.getLong(1) : 0;
        }
    }

    /** A pooler that keeps track of prepared statements gives them names of its own. */
    private static boolean renamesStatements(Connection connection) throws SQLException {
        try (Statement plain = connection.createStatement();
                PreparedStatement named = connection.prepareStatement(
                        "SELECT name FROM pg_prepared_statements WHERE statement = current_query()")) {
            named.unwrap(PGStatement.class).setPrepareThreshold(1);
            plain.execute("BEGIN");
            try (ResultSet row = named.executeQuery()) {
                String name = row.next() ? row.getString(1) : "";
                boolean own = name.matches("S_[0-9]+");
                if (own) {
                    plain.execute("DEALLOCATE " + Sql.identifier(name));
                }
                return !own;
            } catch (SQLException e) {
                if (SqlStates.of(e).equals(SqlStates.DUPLICATE_STATEMENT)) {
                    return false;
                }
                throw e;
            } finally {
                plain.execute("ROLLBACK");
            }
        }
    }
}
