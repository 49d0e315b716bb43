package io.pgsoak.load;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.pgsoak.os.Quietly;
import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Backoff;
import io.pgsoak.postgres.Cancels;
import io.pgsoak.postgres.Citus;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connections for long set-up work. Each piece of work gets a new one, so that none idles out, and is tried again if
 * that is cut. Closing cancels whatever still runs on the server.
 */
final class SetUpSessions implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SetUpSessions.class);
    private static final int MAX_ATTEMPTS = 30;
    private static final Duration MAX_OUTAGE = Duration.ofSeconds(50);
    private static final int MAX_THREADS = 8;

    private final Jdbi jdbi;
    private final Set<Connection> open = ConcurrentHashMap.newKeySet();
    private final ExecutorService threads;

    /** Takes how many may work side by side. By default that follows from this machine's processors. */
    SetUpSessions(Database database, OptionalInt workers) {
        jdbi = database.jdbi("set-up");
        threads = Executors.newFixedThreadPool(
                workers.orElse(
                        Math.max(2, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors()))),
                Threads.factory("set-up-%d"));
    }

    /** A connection without the limits that the role or the server may set. */
    static Handle open(Jdbi jdbi) {
        Handle handle = jdbi.open();
        try {
            handle.select("""
                            SELECT set_config(name, min_val, false) FROM pg_settings
                            WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout',
                                           'idle_session_timeout', 'idle_in_transaction_session_timeout', ?)
                            """, Citus.RESULT_SIZE_LIMIT).mapTo(String.class).list();
            Sql.text(handle, Database.KEEP_ALIVE);
            return handle;
        } catch (JdbiException e) {
            handle.close();
            throw e;
        }
    }

    <T> T one(Function<Handle, T> work) throws InterruptedException {
        return all(List.of(work), done -> {}).get(0);
    }

    /** Does work side by side, and returns its results in order. Each piece must be safe to repeat. */
    <T> List<T> all(List<Function<Handle, T>> work, Consumer<T> onDone) throws InterruptedException {
        ExecutorCompletionService<T> completion = new ExecutorCompletionService<>(threads);
        List<Future<T>> futures = work.stream()
                .map(piece -> completion.submit(() -> persist(piece)))
                .toList();
        try {
            for (int i = 0; i < futures.size(); i++) {
                onDone.accept(completion.take().get());
            }
            List<T> results = new ArrayList<>();
            for (Future<T> future : futures) {
                results.add(future.get());
            }
            return results;
        } catch (ExecutionException e) {
            Throwable cause = requireNonNullElse(e.getCause(), e);
            Throwables.throwIfUnchecked(cause);
            throw new IllegalStateException(cause);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
        List<Connection> working = List.copyOf(open);
        Cancels.all(working);
        working.forEach(connection -> Quietly.close(() -> connection.abort(Runnable::run)));
    }

    private <T> T persist(Function<Handle, T> work) throws InterruptedException {
        Backoff backoff = new Backoff();
        long workedNanoTime = System.nanoTime();
        for (int attempt = 1; ; attempt++) {
            try (Handle handle = open(jdbi)) {
                Connection connection = handle.getConnection();
                open.add(connection);
                try {
                    // A connection that was opened while this was being closed has not been cancelled.
                    if (threads.isShutdown()) {
                        throw new InterruptedException();
                    }
                    return work.apply(handle);
                } finally {
                    open.remove(connection);
                    workedNanoTime = System.nanoTime();
                }
            } catch (JdbiException e) {
                if (attempt == MAX_ATTEMPTS
                        || System.nanoTime() - workedNanoTime > MAX_OUTAGE.toNanos()
                        || threads.isShutdown()
                        || !SqlStates.isConnectionLoss(e)) {
                    throw e;
                }
                if (attempt == 1) {
                    LOG.warn("A set-up connection failed: {}. Trying again.", Failures.describe(e));
                }
                Thread.sleep(backoff.next().toMillis());
            }
        }
    }
}
