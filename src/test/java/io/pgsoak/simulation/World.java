package io.pgsoak.simulation;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Fact;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.ReplicationSlots;
import io.pgsoak.model.Sample;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.model.Tick;
import io.pgsoak.model.WatchedTables;
import io.pgsoak.model.XminHolders;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/**
 * A seeded server with stock settings under about 2,000 transactions a second, through the real engine: one table with its
 * vacuums, checkpoints, WAL, freezes and a disk. Faults are made by changing its fields.
 */
public final class World {
    public static final String TABLE = "pgsoak.stock";
    public static final int HOUR = 3600;
    public static final int DAY = 86_400;

    private static final double TPS = 2000;
    private static final double VACUUM_THRESHOLD = 2_000_000;
    private static final double FREEZE_AGE = 200e6;
    private static final double LIVE_BYTES = 10e9;
    private static final double ROOM_BYTES = 2e9;
    private static final double MAX_WAL_BYTES = 8e9;
    /** Files grow by this much at a time. */
    private static final double EXTENT_BYTES = 8 << 20;

    private static final List<Fact> FACTS = List.of(
            new ServerSettings(Map.of(
                    "server_version_num", "180000",
                    "autovacuum_freeze_max_age", "200000000",
                    "autovacuum_multixact_freeze_max_age", "400000000",
                    "autovacuum_vacuum_cost_limit", "-1",
                    "vacuum_cost_limit", "200",
                    "autovacuum_vacuum_cost_delay", "2ms")),
            new WatchedTables(Map.of(TABLE, WatchedTables.Table.PLAIN)),
            new XminHolders(List.of()),
            new ReplicationSlots(List.of()));

    /** The share of its throughput that the server has at each second. */
    public IntToDoubleFunction pace = second -> 1;
    /** Live bytes that each transaction adds. */
    public double liveGrowth;
    /** Waste that each transaction adds, on top of the working room. */
    public double bloatGrowth;
    /** How long a vacuum takes that begins at each second. */
    public IntToDoubleFunction vacuumSeconds = second -> 90;

    public boolean freezes = true;
    public double diskBytes = 500e9;

    private final Engine engine;
    private final SplittableRandom random;
    private final DoubleSupplier noise;
    private final Map<Alert.Id, Alert> alerts = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();
    private int second;
    private double transactions;
    private double dead;
    private double deadAtStart;
    private int vacuumBegan = -1;
    private int vacuums;
    private double age = 150e6;
    private double live;
    private double bloat;

    public World(long seed, Noise noise, String... assignments) {
        this.random = new SplittableRandom(seed);
        this.noise = noise.factors(random);
        engine = new Engine(Configs.of(Stream.concat(Stream.of("workload.duration=forever"), Arrays.stream(assignments))
                .toArray(String[]::new)));
    }

    public World run(int seconds) {
        for (int end = second + seconds; second < end; second++) {
            step();
        }
        return this;
    }

    /** Runs until the disk is full, and returns how long that took. */
    public int fillDisk() {
        int start = second;
        while (free() > 0) {
            run(1);
        }
        return second - start;
    }

    public List<Alert> alerts() {
        return List.copyOf(alerts.values());
    }

    public List<Event> events(Event.Kind kind) {
        return events.stream().filter(event -> event.kind() == kind).toList();
    }

    public Forecasts forecasts() {
        return engine.forecasts();
    }

    public static long secondOf(Instant time) {
        return Duration.between(Simulation.START, time).toSeconds();
    }

    private void step() {
        long done = Math.round(TPS * pace.applyAsDouble(second) * noise.getAsDouble());
        transactions += (double) done;
        dead += 4.0 * (double) done;
        age += (double) done;
        live += liveGrowth * (double) done;
        bloat += bloatGrowth * (double) done;
        vacuum();
        Instant now = Simulation.START.plusSeconds(second);
        Tick tick = new Tick.Driven(
                now,
                List.of(new Tick.Operation("new_order", done, 0, 0, 0, Latency.NONE)),
                Latency.NONE,
                0,
                Duration.ZERO,
                new Tick.Clients(4, 0, 0),
                "",
                null);
        EngineOutput output = engine.advance(
                second % 5 == 0 ? List.of(new Sample("server", now, readings(), FACTS), tick) : List.of(tick));
        output.alerts().forEach(change -> alerts.put(change.alert().id(), change.alert()));
        output.events().forEach(event -> checkState(event.kind() != Event.Kind.UNAVAILABLE, event.text()));
        events.addAll(output.events());
    }

    private void vacuum() {
        if (vacuumBegan < 0 && dead > VACUUM_THRESHOLD && second % 60 == 0) {
            vacuumBegan = second;
            deadAtStart = dead;
        } else if (vacuumBegan >= 0 && second >= vacuumBegan + vacuumSeconds.applyAsDouble(vacuumBegan)) {
            vacuumBegan = -1;
            vacuums++;
            dead -= deadAtStart;
        }
        // A freeze takes half an hour.
        if (freezes && age > FREEZE_AGE + 1800 * TPS) {
            age = 50e6;
        }
    }

    private double bloatAlert() {
        double room = ROOM_BYTES * (1 - Math.exp(-second / 900.0));
        return Math.floor((room + bloat) / EXTENT_BYTES) * EXTENT_BYTES;
    }

    private double walBytes() {
        return Math.min(MAX_WAL_BYTES * (0.7 + 0.1 * (second % 300) / 300), 4000 * transactions);
    }

    private double free() {
        return diskBytes - LIVE_BYTES - live - bloatAlert() - walBytes();
    }

    private List<Reading> readings() {
        // Measuring bloat from a sample of pages is a little off, and differently each minute.
        double error = 0.003 * LIVE_BYTES * new SplittableRandom(second / 60).nextGaussian();
        return List.of(
                new Reading(Metric.TARGET_UP.of(), 1),
                new Reading(Metric.DEAD_ROWS.of(TABLE), dead),
                new Reading(Metric.LIVE_ROWS.of(TABLE), 5 * VACUUM_THRESHOLD),
                new Reading(Metric.ROWS_UPDATED.of(TABLE), 4 * transactions),
                new Reading(Metric.VACUUM_TRIGGER_ROWS.of(TABLE), VACUUM_THRESHOLD),
                new Reading(Metric.VACUUM_RUNNING.of(TABLE), vacuumBegan < 0 ? 0 : 1),
                new Reading(Metric.VACUUM_SLEEPING.of(TABLE), vacuumBegan >= 0 && random.nextInt(10) > 0 ? 1 : 0),
                new Reading(Metric.VACUUM_ELAPSED_SECONDS.of(TABLE), vacuumBegan < 0 ? 0 : second - vacuumBegan),
                new Reading(Metric.AUTOVACUUMS.of(TABLE), vacuums),
                new Reading(Metric.AUTOVACUUM_NAPTIME_SECONDS.of(), 60),
                new Reading(Metric.XIDS_ASSIGNED.of(), transactions),
                new Reading(Metric.SERVER_AGE_XIDS.of(), age),
                new Reading(Metric.SERVER_AGE_MULTIXACTS.of(), 0),
                new Reading(Metric.FREEZE_MAX_AGE_XIDS.of(), FREEZE_AGE),
                new Reading(Metric.CHECKPOINTS.of("timed"), Math.floorDiv(second, 300)),
                new Reading(Metric.CHECKPOINTS.of("requested"), 0),
                new Reading(Metric.CHECKPOINT_TIMEOUT_SECONDS.of(), 300),
                new Reading(Metric.WAL_BYTES.of(), 4000 * transactions),
                new Reading(Metric.WAL_SIZE_BYTES.of(), walBytes()),
                new Reading(Metric.MAX_WAL_SIZE_BYTES.of(), MAX_WAL_BYTES),
                new Reading(Metric.DATABASE_SIZE_BYTES.of(), LIVE_BYTES + live + bloatAlert()),
                new Reading(Metric.LIVE_GROWTH_BYTES.of(), live + error),
                new Reading(Metric.BLOAT_GROWTH_BYTES.of(), bloatAlert() - error),
                new Reading(Metric.RELATION_LIVE_BYTES.of(TABLE, "table"), LIVE_BYTES + live + error),
                new Reading(Metric.RELATION_BLOAT_BYTES.of(TABLE, "table"), bloatAlert() - error),
                new Reading(Metric.DISK_FREE_BYTES.of("data"), free()));
    }
}
