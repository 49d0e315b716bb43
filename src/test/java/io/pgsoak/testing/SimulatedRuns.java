package io.pgsoak.testing;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.WatchedTables;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** Simulated runs with something to see in them. */
public final class SimulatedRuns {
    public static final String TABLE = "pgsoak.stock";

    private SimulatedRuns() {}

    /** About 1,000 transactions a second, but for one second in which all four clients wait for a lock. */
    public static Simulation withBriefStall(Path directory, int seconds, int stallAt) {
        SplittableRandom random = new SplittableRandom(1);
        Simulation run =
                new Simulation(directory, "workload.duration=forever", "sampling.interval=1s", "store.keepSeconds=1h");
        return run.run(
                seconds,
                second -> second == stallAt ? 0 : 950 + random.nextInt(100),
                second -> List.of(
                        new Reading(Metric.TARGET_UP.of(), 1),
                        new Reading(Metric.SESSIONS_ACTIVE.of(), second == stallAt ? 4 : 1),
                        new Reading(Metric.WAIT_SECONDS.of("Lock:relation"), second >= stallAt ? 4 : 0),
                        new Reading(Metric.WAIT_SECONDS.of("CPU or unknown"), second - (second >= stallAt ? 1 : 0))));
    }

    public static Simulation withoutVacuum(Path directory) {
        return withoutVacuum(directory, TABLE);
    }

    /** Twenty minutes in which autovacuum is off, with a gap from the tenth to the twelfth. */
    public static Simulation withoutVacuum(Path directory, String table) {
        Simulation.Server server = second -> List.of(
                new Reading(Metric.TARGET_UP.of(), 1),
                new Reading(Metric.DEAD_ROWS.of(table), 2000.0 * second),
                new Reading(Metric.LIVE_ROWS.of(table), 200_000),
                new Reading(Metric.VACUUM_TRIGGER_ROWS.of(table), 40_050),
                new Reading(Metric.AUTOVACUUMS.of(table), 0),
                new Reading(Metric.VACUUM_RUNNING.of(table), 0),
                new Reading(Metric.LIVE_BYTES.of(), 9e8),
                new Reading(Metric.BLOAT_BYTES.of(), 1e6 * second),
                new Reading(Metric.RELATION_SIZE_BYTES.of(table, "table"), 1e8 + 1e6 * second),
                new Reading(Metric.RELATION_LIVE_BYTES.of(table, "table"), 1e8),
                new Reading(Metric.RELATION_BLOAT_BYTES.of(table, "table"), 1e6 * second),
                new Reading(Metric.RELATION_SIZE_BYTES.of("pgsoak.item", "table"), 8e9));
        Simulation.Server off = server.with(
                new ServerSettings(Map.of("autovacuum", "off")),
                new WatchedTables(Map.of(table, WatchedTables.Table.PLAIN)));
        return new Simulation(directory, "workload.duration=30m")
                .run(600, second -> 500, off)
                .restartAfter(120)
                .run(480, second -> 500, off);
    }
}
