package io.pgsoak.bench.verdicts;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.pgsoak.bench.verdicts.Gauge.Reading;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/** Carries out a load's actions at their times, counted from when it is made. */
final class Injector {
    /** Enough for the actions of two faults, or of two look-alikes, and their readings not to wait for each other. */
    private static final int THREADS = 5;

    private final ScheduledExecutorService timer = Executors.newScheduledThreadPool(THREADS);
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final Map<Gauge, List<Reading>> readings = new ConcurrentHashMap<>();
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

    Map<Gauge, List<Reading>> readings() {
        return Map.copyOf(readings);
    }

    private void perform(Action action) {
        try {
            switch (action.kind()) {
                case SQL -> hold(Server.DATABASE, action);
                case SQL_IN_ANOTHER_DATABASE -> hold(Server.OTHER_DATABASE, action);
                case READING -> read(action);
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

    private void read(Action action) throws SQLException {
        try (Connection connection = server.connect(Server.DATABASE);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(action.sql())) {
            row.next();
            readings.computeIfAbsent(new Gauge(action.sql()), gauge -> new CopyOnWriteArrayList<>())
                    .add(new Reading(action.at(), row.getDouble(1), row.getDouble(2)));
        } catch (SQLException e) {
            boolean outage = String.valueOf(e.getSQLState()).matches("(08|57P).*");
            if (!outage) {
                throw e;
            }
        }
    }

    private void hold(String database, Action action) throws SQLException, InterruptedException {
        try (Connection connection = server.connect(database)) {
            Server.execute(connection, action.sql());
            SECONDS.sleep(action.seconds());
        }
    }
}
