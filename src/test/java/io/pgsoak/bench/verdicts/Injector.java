package io.pgsoak.bench.verdicts;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Carries out a load's actions at their times, counted from when it is made. */
final class Injector {
    /** Enough for the actions of two faults, or of two look-alikes, not to wait for each other. */
    private static final int THREADS = 3;

    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(THREADS);
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final Server server;

    @SuppressWarnings("FutureReturnValueIgnored") // An action keeps its own failure.
    Injector(Server server, List<Action> actions) {
        this.server = server;
        for (Action action : actions) {
            timer.schedule(() -> perform(action), action.at(), SECONDS);
        }
    }

    /** Closes the sessions that are still held, and returns what could not be done. */
    List<String> stop() throws InterruptedException {
        timer.shutdownNow();
        timer.awaitTermination(10, SECONDS);
        return List.copyOf(failures);
    }

    private void perform(Action action) {
        try {
            switch (action.kind()) {
                case SQL -> hold(Server.DATABASE, action);
                case SQL_IN_ANOTHER_DATABASE -> hold(Server.OTHER_DATABASE, action);
                case OUTAGE -> {
                    server.stop();
                    SECONDS.sleep(action.seconds());
                    server.start();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (SQLException | RuntimeException e) {
            failures.add(action.describe() + " failed: " + e.getMessage());
        }
    }

    private void hold(String database, Action action) throws SQLException, InterruptedException {
        try (Connection connection = server.connect(database)) {
            Server.execute(connection, action.sql());
            SECONDS.sleep(action.seconds());
        }
    }
}
