package io.pgsoak.run.drivers;

import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import java.sql.SQLException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.LoggerFactory;

/** The ends of {@code application_name} by which the sessions of a lost driver are found. If it is frozen, they keep their locks. */
final class SessionTags {
    private SessionTags() {}

    static String ofLease(long job, long token) {
        return " " + Long.toString(job, Character.MAX_RADIX) + "-" + token;
    }

    static String ofDriver(long driver) {
        return " " + Long.toString(driver, Character.MAX_RADIX);
    }

    /** Ends this user's sessions with that tag, if the server can be reached. */
    static void evict(Database server, String tag) {
        try (Handle handle = server.jdbi("set-up").open()) {
            handle.getConnection().setNetworkTimeout(Runnable::run, (int) Leases.TERM.toMillis());
            Sql.number(
                    handle,
                    "SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE usename = session_user AND application_name LIKE '%' || ?",
                    tag);
        } catch (JdbiException | SQLException e) {
            LoggerFactory.getLogger(SessionTags.class)
                    .warn("Cannot end a lost driver's sessions on {}: {}.", server.place(), Failures.describe(e));
        }
    }
}
