package io.pgsoak.testing;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Rollup;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Fact;
import io.pgsoak.model.Latency;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Run;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import io.pgsoak.os.Uptime;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.store.Expiry;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** A run on a simulated clock, through the real engine and the real store. */
public final class Simulation implements AutoCloseable {
    public static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
    public static final String ID = "20260101-000000";

    private static final int SECONDS_A_WRITE = 600;

    private final Config config;
    private final Store store;
    private final RunWriter writer;
    private Engine engine;
    private int second;

    public Simulation(Path directory, String... assignments) {
        this(directory, "{}", List.of(assignments));
    }

    public Simulation(Path directory, String manifest, List<String> assignments) {
        config = Configs.of(assignments.toArray(String[]::new));
        store = Store.open(config.store(), directory.resolve("history.db"));
        store.create(new Run(
                ID,
                START,
                new Run.Setup(
                        "simulated",
                        "18.0",
                        "simulated",
                        config.load().duration(),
                        false,
                        config.masked().toString(),
                        manifest),
                null));
        writer = store.writer(ID);
        engine = read(past -> new Engine(config, past));
    }

    /** What the server shows in a second of the run. */
    @FunctionalInterface
    public interface Server {
        List<Reading> at(int second);

        default List<Fact> facts(int second) {
            return List.of();
        }

        /** With what a healthy server shows a role with {@code pg_monitor}, wherever this one is silent. */
        default Server orHealthy() {
            Server own = this;
            return new Server() {
                @Override
                public List<Reading> at(int second) {
                    Map<SeriesKey, Reading> readings = new HashMap<>();
                    Stream.concat(
                                    Stream.of(
                                            new Reading(Metric.TARGET_UP.of(), 1),
                                            new Reading(Metric.DATABASE_SIZE_BYTES.of(), 1e9),
                                            new Reading(Metric.TABLES_WATCHED.of(), 0),
                                            new Reading(Metric.SERVER_AGE_XIDS.of(), 1000),
                                            new Reading(Metric.WAL_SIZE_BYTES.of(), 1e9),
                                            new Reading(Metric.CHECKPOINTS.of("timed"), Math.floorDiv(second, 300))),
                                    own.at(second).stream())
                            .forEach(reading -> readings.put(reading.key(), reading));
                    return List.copyOf(readings.values());
                }

                @Override
                public List<Fact> facts(int second) {
                    return own.facts(second);
                }
            };
        }

        default Server with(Fact... facts) {
            Server readings = this;
            return new Server() {
                @Override
                public List<Reading> at(int second) {
                    return readings.at(second);
                }

                @Override
                public List<Fact> facts(int second) {
                    return List.of(facts);
                }
            };
        }
    }

    /** A tick of New-Orders that all took the same time. */
    public static Tick tick(Instant at, int transactions, long micros) {
        Latency latency = latency(transactions, (double) micros);
        return tick(at, latency, new Tick.Operation("new_order", transactions, 0, 0, 0, latency));
    }

    public static Tick tick(Instant at, Latency service, Tick.Operation... operations) {
        boolean failed = Stream.of(operations).anyMatch(operation -> operation.errors() > 0);
        return new Tick.Driven(
                at,
                List.of(operations),
                service,
                0,
                Duration.ZERO,
                new Tick.Clients(4, 0, 0),
                failed ? "duplicate key" : "",
                null);
    }

    /** So many transactions that all took the same time. */
    public static Latency latency(int transactions, double micros) {
        Histogram times = new Histogram(Latency.SIGNIFICANT_DIGITS);
        if (transactions > 0) {
            times.recordValueWithCount(Math.round(micros), transactions);
        }
        return Latency.ofMicros(times);
    }

    public Simulation run(int seconds, IntUnaryOperator tps) {
        return run(seconds, tps, at -> List.of(new Reading(Metric.TARGET_UP.of(), 1)));
    }

    /** Runs on. Both functions are given the second since the run began. */
    public Simulation run(int seconds, IntUnaryOperator tps, Server server) {
        return play(
                seconds,
                (at, sinceStart) -> config.load().onlyWatches()
                        ? new Tick.Watched(at, tps.applyAsInt(sinceStart), 0)
                        : tick(at, tps.applyAsInt(sinceStart), 1000),
                server);
    }

    /** The same with whole ticks. */
    public Simulation play(int seconds, BiFunction<Instant, Integer, Tick> ticks, Server server) {
        List<EngineOutput> outputs = new ArrayList<>();
        for (int end = second + seconds; second < end; second++) {
            List<EngineInput> inputs = new ArrayList<>();
            if (second % config.sampling().interval().toSeconds() == 0) {
                inputs.add(new Sample("server", now(), server.at(second), server.facts(second)));
            }
            inputs.add(ticks.apply(now(), second));
            EngineOutput output = engine.advance(inputs);
            output.events().forEach(event -> checkState(event.kind() != Event.Kind.UNAVAILABLE, event.text()));
            outputs.add(output);
            if (outputs.size() == SECONDS_A_WRITE || second == end - 1) {
                writer.append(outputs);
                outputs.clear();
            }
        }
        return this;
    }

    public Simulation command(OperatorCommand command) {
        return event(command.toEvent(engine.controlState(), now()));
    }

    public Simulation event(Event event) {
        writer.append(List.of(engine.advance(List.of(event))));
        return this;
    }

    public Simulation begin(String name, boolean untimed, LoadStep.Pace pace) {
        int number = engine.step().map(LoadStep::number).orElse(0) + 1;
        LoadStep step =
                new LoadStep(number, name, now(), engine.status().elapsed().toSeconds(), null, untimed, pace);
        writer.append(List.of(engine.advance(List.of(step.toEvent(name)))));
        return this;
    }

    /** Stores load that no engine judges, and of its seconds only some, which takes a twentieth of the time. It must be all of the run. */
    public Simulation fill(int seconds, IntUnaryOperator tps, IntPredicate stored) {
        Rollup rollup = new Rollup();
        List<Frame> frames = new ArrayList<>();
        for (; second < seconds; second++) {
            Frame frame = Frame.of(tick(
                    now(),
                    Latency.NONE,
                    new Tick.Operation("new_order", tps.applyAsInt(second), 0, 0, 0, Latency.NONE)));
            frames.addAll(rollup.add(frame));
            if (stored.test(second)) {
                frames.add(frame);
            }
        }
        writer.append(List.of(new EngineOutput(frames, List.of(), List.of())));
        return this;
    }

    /** Pauses the load, and goes on sampling for some seconds. It stays paused. */
    public Simulation pause(int seconds, Server server) {
        if (!engine.controlState().isPaused()) {
            command(new OperatorCommand.Pause());
        }
        for (int end = second + seconds; second < end; second++) {
            if (second % config.sampling().interval().toSeconds() == 0) {
                writer.append(List.of(engine.advance(List.of(new Sample("server", now(), server.at(second))))));
            }
        }
        return this;
    }

    public Simulation resume() {
        LoadControlState paused = engine.controlState();
        return command(new OperatorCommand.Resume())
                .event(paused.pauseGap(paused.pause().at(), now()));
    }

    /** Loses all that is in memory, and comes back some seconds later. */
    public Simulation restartAfter(int seconds) {
        writer.append(List.of(EngineOutput.of(Event.gap(now(), now().plusSeconds(seconds), "daemon_down"))));
        second += seconds;
        engine = read(past -> new Engine(config, past));
        return this;
    }

    public Summary finish(Consistency consistency) {
        writer.end(Run.Ending.finished(now(), consistency));
        return summary();
    }

    /** Expires history as the janitor would, some time after the last second. */
    public Simulation expire(Duration later) {
        try (Expiry expiry = store.expiry(() -> {})) {
            expiry.expire(config.store(), Uptime.now().plus(later));
        }
        return this;
    }

    public Store store() {
        return store;
    }

    public Engine engine() {
        return engine;
    }

    public Summary summary() {
        return read(Summarizer::summarize);
    }

    public List<Alert> alerts() {
        return read(RunHistory::alerts);
    }

    public <T> T read(Function<RunHistory, T> reader) {
        return store.read(ID, reader).orElseThrow();
    }

    @Override
    public void close() {
        writer.close();
    }

    private Instant now() {
        return START.plusSeconds(second);
    }
}
