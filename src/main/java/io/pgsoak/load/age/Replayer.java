package io.pgsoak.load.age;

import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Runs a mix flat out, so many transactions at a time. Unlike in a run, only as many clients as there are processors work at once:
 * one that waited for a processor would keep its snapshot, and so keep dead rows from being pruned.
 */
final class Replayer implements AutoCloseable {
    private static final int MAX_ATTEMPTS = 100;

    private final List<Terminal> clients = new ArrayList<>();
    private final List<Terminal> upkeep;
    private final List<Connection> connections = new ArrayList<>();
    private final int lanes;
    private final ExecutorService threads;
    private final AtomicLong done = new AtomicLong();
    private final AtomicLong failed = new AtomicLong();
    private final AtomicReference<@Nullable String> firstError = new AtomicReference<>();

    /** Takes a seed that no run has, or the run would repeat these transactions. */
    Replayer(Mix mix, int clientCount, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        for (int client = 0; client < clientCount; client++) {
            clients.add(mix.terminal(client, random.split()));
        }
        upkeep = mix.upkeep();
        lanes = Math.min(clientCount, Math.max(2, Runtime.getRuntime().availableProcessors()));
        threads = Executors.newFixedThreadPool(lanes, Threads.factory("ageing-%d"));
    }

    void connect(Database database) throws SQLException {
        for (List<Terminal> group : List.of(clients, upkeep)) {
            for (Terminal terminal : group) {
                Connection connection = database.connect("ageing");
                connections.add(connection);
                Workload.Work.of(
                                "SET synchronous_commit = off; SELECT set_config(name, '0', false) FROM pg_settings WHERE name = 'idle_session_timeout'")
                        .run(connection);
                terminal.attach(connection);
            }
        }
    }

    /** Runs so many more, unless the time is up first. Those that fail count, as they do at a fixed rate. */
    void run(long transactions, long untilNanoTime) throws InterruptedException {
        long first = done.get();
        List<Callable<Long>> work = IntStream.range(0, lanes)
                .<Callable<Long>>mapToObj(lane -> () -> runLane(lane, first, first + transactions, untilNanoTime))
                .toList();
        for (Future<Long> lane : threads.invokeAll(work)) {
            try {
                lane.get();
            } catch (ExecutionException e) {
                throw Failures.explain(
                        "Cannot replay the load",
                        Optional.ofNullable(e.getCause()).orElse(e));
            }
        }
    }

    /** Has each session report its counters, which it would otherwise keep for up to ten seconds. */
    void flushCounters(String statement) throws SQLException {
        for (Connection connection : connections) {
            Workload.Work.of(statement).run(connection);
        }
    }

    long done() {
        return done.get();
    }

    long failed() {
        return failed.get();
    }

    @Nullable
    String firstError() {
        return firstError.get();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        for (Connection connection : connections) {
            try {
                connection.abort(Runnable::run);
            } catch (SQLException e) {
                LoggerFactory.getLogger(Replayer.class).debug("A connection was already closed.", e);
            }
        }
    }

    /** The clients take turns, and each keeps to one lane. The first lane does the upkeep too. */
    private long runLane(int lane, long first, long end, long untilNanoTime) throws SQLException {
        long turn = first;
        for (; turn < end && System.nanoTime() - untilNanoTime < 0 && !threads.isShutdown(); turn++) {
            int client = (int) (turn % clients.size());
            if (client % lanes == lane) {
                transact(clients.get(client));
                done.incrementAndGet();
                for (Terminal terminal : lane == 0 ? upkeep : List.<Terminal>of()) {
                    transact(terminal);
                }
            }
        }
        return turn;
    }

    private void transact(Terminal terminal) throws SQLException {
        if (terminal.next() == Terminal.NOTHING) {
            return;
        }
        for (int attempt = 1; ; attempt++) {
            try {
                terminal.execute();
                return;
            } catch (SQLException e) {
                if (SqlStates.isConnectionLoss(e)) {
                    throw e;
                }
                if (attempt == MAX_ATTEMPTS || !SqlStates.isConflict(e)) {
                    failed.incrementAndGet();
                    firstError.compareAndSet(null, Failures.quote(e));
                    return;
                }
            }
        }
    }
}
