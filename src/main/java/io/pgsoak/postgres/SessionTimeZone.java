package io.pgsoak.postgres;

import io.pgsoak.config.connection.ConnectionString;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGStatement;

/**
 * Gives each session the time zone that psql would get. The driver always sends the JVM's zone with the login, where it hides
 * the server's own, and where a name that the server does not know has the login refused.
 */
final class SessionTimeZone {
    private static final Set<String> UTC = Set.of("UTC", "Etc/UTC", "GMT");

    static {
        // The one zone that a server knows even without any time zone files.
        TimeZone.setDefault(TimeZone.getTimeZone("GMT"));
    }

    private volatile @Nullable String zone;

    SessionTimeZone(ConnectionString target) {
        zone = target.properties().containsKey("replication")
                // Such a session, as on PgBouncer's console, takes no queries.
                ? "GMT"
                : target.properties()
                        .getOrDefault(
                                ConnectionString.TIME_ZONE,
                                target.options().settings().get("timezone"));
    }

    /** It costs a round trip only where the zone is not UTC. */
    void applyTo(Connection connection) throws SQLException {
        String wanted = zone;
        if (wanted == null) {
            wanted = serversOwn(connection);
            zone = wanted;
        }
        if (!UTC.contains(wanted)) {
            try (PreparedStatement set =
                    connection.prepareStatement("SELECT pg_catalog.set_config('TimeZone', ?, false)")) {
                set.unwrap(PGStatement.class).setPrepareThreshold(0);
                set.setString(1, wanted);
                set.execute();
            }
        }
    }

    /** Only a superuser can see the zone in the server's files. initdb gives {@code log_timezone} the same value. */
    private static String serversOwn(Connection connection) throws SQLException {
        boolean superuser = "on".equals(connection.unwrap(PGConnection.class).getParameterStatus("is_superuser"));
        String inFiles = superuser
                ? "SELECT setting FROM pg_catalog.pg_file_settings WHERE lower(name) = 'timezone' AND applied LIMIT 1"
                : "NULL";
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        """
                        SELECT coalesce(
                            (SELECT substr(entry, strpos(entry, '=') + 1) FROM pg_catalog.pg_db_role_setting, unnest(setconfig) entry
                             WHERE entry ILIKE 'timezone=%'
                                 AND setrole IN (0, (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = session_user))
                                 AND setdatabase IN (0, (SELECT oid FROM pg_catalog.pg_database WHERE datname = current_database()))
                             ORDER BY setrole = 0, setdatabase = 0 LIMIT 1),
                        """ + "(" + inFiles + "), pg_catalog.current_setting('log_timezone'))")) {
            return row.next() ? row.getString(1) : "GMT";
        } catch (SQLException e) {
            // Some servers close their catalogs to ordinary roles.
            if (SqlStates.of(e).equals(SqlStates.NO_PRIVILEGE)) {
                return "GMT";
            }
            throw e;
        }
    }
}
