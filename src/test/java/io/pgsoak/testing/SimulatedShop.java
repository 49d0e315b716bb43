package io.pgsoak.testing;

import io.pgsoak.model.Fact;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.WatchedTables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A server with a log that grows, and a million accounts whose dead rows a vacuum removes at once when they pass a fifth. */
public final class SimulatedShop implements Simulation.Server {
    public static final int TPS = 100;
    public static final double ACCOUNTS_BYTES = 200e6;
    public static final double EVENT_BYTES_PER_SECOND = 20_000;

    private static final String ACCOUNTS = "shop.accounts";
    private static final String EVENTS = "shop.events";
    private static final double ROWS = 1e6;
    private static final double ROW_BYTES = ACCOUNTS_BYTES / ROWS;
    private static final double THRESHOLD = 50 + 0.2 * ROWS;
    private static final int INTERVAL = 5;

    public boolean autovacuum = true;
    public double updatesPerSecond = 100;
    /** The share of dead rows whose room other updates use. */
    public double prunedShare;

    /** These are only reported: its vacuums go by {@link #autovacuum} alone. */
    public final Map<String, String> settings = new HashMap<>();

    public final Map<String, String> accountsOptions = new HashMap<>();

    private int seconds = -INTERVAL;
    private double updated;
    private double dead;
    private double peak;
    private int vacuums;

    public Simulation run(Path directory, int length, String... assignments) {
        String[] all = Stream.concat(Stream.of("workload.duration=forever"), Stream.of(assignments))
                .toArray(String[]::new);
        return new Simulation(directory, all).run(length, second -> TPS, this);
    }

    @Override
    public List<Reading> at(int second) {
        seconds += INTERVAL;
        updated += INTERVAL * updatesPerSecond;
        dead += INTERVAL * updatesPerSecond;
        peak = Math.max(peak, dead);
        if (autovacuum && dead > THRESHOLD && seconds % 60 == 0) {
            dead = 0;
            vacuums++;
        }
        double accounts = ROW_BYTES * (ROWS + (1 - prunedShare) * peak);
        double events = EVENT_BYTES_PER_SECOND * seconds;
        List<Reading> readings = new ArrayList<>(List.of(
                new Reading(Metric.TARGET_UP.of(), 1),
                new Reading(Metric.DATABASE_SIZE_BYTES.of(), 8e6 + accounts + events),
                new Reading(Metric.ROWS_UPDATED.of(ACCOUNTS), updated),
                new Reading(Metric.DEAD_ROWS.of(ACCOUNTS), dead),
                new Reading(Metric.VACUUM_TRIGGER_ROWS.of(ACCOUNTS), THRESHOLD),
                new Reading(Metric.VACUUM_RUNNING.of(ACCOUNTS), 0),
                new Reading(Metric.AUTOVACUUMS.of(ACCOUNTS), vacuums),
                new Reading(Metric.ROWS_INSERTED.of(EVENTS), events / ROW_BYTES)));
        readings.addAll(table(ACCOUNTS, accounts, ACCOUNTS_BYTES));
        readings.addAll(table(EVENTS, events, events));
        return readings;
    }

    @Override
    public List<Fact> facts(int second) {
        Map<String, String> shown =
                new HashMap<>(Map.of("server_version_num", "150000", "autovacuum", autovacuum ? "on" : "off"));
        shown.putAll(settings);
        return List.of(
                new ServerSettings(shown),
                new WatchedTables(Map.of(
                        ACCOUNTS,
                        new WatchedTables.Table(accountsOptions, "", 0, "", Map.of(), "", true),
                        EVENTS,
                        WatchedTables.Table.PLAIN)));
    }

    private static List<Reading> table(String name, double bytes, double liveBytes) {
        return List.of(
                new Reading(Metric.RELATION_SIZE_BYTES.of(name, "table"), bytes),
                new Reading(Metric.RELATION_LIVE_BYTES.of(name, "table"), liveBytes),
                new Reading(Metric.LIVE_ROWS.of(name), liveBytes / ROW_BYTES));
    }
}
