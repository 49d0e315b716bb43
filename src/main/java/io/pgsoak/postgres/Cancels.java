package io.pgsoak.postgres;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.os.Threads;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.postgresql.PGConnection;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Cancels statements. Closing a connection does not: its backend works on, and keeps its locks. */
public final class Cancels {
    private static final Logger LOG = LoggerFactory.getLogger(Cancels.class);
    private static final int MAX_AT_ONCE = 32;
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private Cancels() {}

    /** Side by side and not for long, since a cancel waits for a network that may be silent. */
    public static void all(Collection<Connection> connections) {
        ExecutorService threads = Executors.newFixedThreadPool(MAX_AT_ONCE, Threads.factory("cancel-%d"));
        connections.forEach(connection -> threads.execute(() -> cancel(connection)));
        threads.shutdown();
        if (!Uninterruptibles.awaitTerminationUninterruptibly(threads, TIMEOUT)) {
            threads.shutdownNow();
        }
    }

    private static void cancel(Connection connection) {
        try {
            connection.unwrap(PGConnection.class).cancelQuery();
        } catch (SQLException e) {
            LOG.debug("A connection was closed before its statement could be cancelled.", e);
        }
    }
}
