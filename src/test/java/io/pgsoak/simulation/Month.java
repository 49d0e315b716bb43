package io.pgsoak.simulation;

import static com.google.common.base.Preconditions.checkState;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Sets;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.Uptime;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Json;
import io.pgsoak.report.RunListing;
import io.pgsoak.report.SeriesQuery;
import io.pgsoak.report.Summarizer;
import io.pgsoak.store.Expiry;
import io.pgsoak.store.RunWriter;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.slf4j.LoggerFactory;

/** Plays a {@link Tape} for days through the real engine, store and expiry, and times what reads the result. */
public final class Month {
    private static final int DAY = 86_400;
    private static final int SECONDS_A_WRITE = 600;
    private static final int SECONDS_A_ROUND = 3600;
    private static final int STALL_EVERY = 6 * 3600;
    private static final int STALL_SECONDS = 40;
    private static final int BRIEF_STALL = 2 * DAY + 777;
    private static final ObjectMapper JSON = Json.styled(new ObjectMapper());

    private final Config config = Configs.of("workload.duration=forever");
    private final Path file;
    private long stepBegan;
    private final Histogram stepMicros = new Histogram(2);

    private Month(Path directory) {
        file = directory.resolve("history.db");
    }

    /** Takes {@code fill DIRECTORY REAL_DATA_DIRECTORY DAYS} or {@code read DIRECTORY}. */
    public static void main(String[] arguments) throws IOException {
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT")).setLevel(ch.qos.logback.classic.Level.WARN);
        Month month = new Month(Files.createDirectories(Path.of(arguments[1])));
        if (arguments[0].equals("fill")) {
            Store real =
                    Store.openIfPresent(Path.of(arguments[2], "history.db")).orElseThrow();
            month.fill(real.read(Store.LATEST, Tape::new).orElseThrow(), Integer.parseInt(arguments[3]));
        } else {
            month.read();
        }
    }

    private void fill(Tape tape, int days) {
        System.out.println(tape.series() + " series");
        Store store = Store.open(file);
        store.create(new Run(
                Simulation.ID,
                Simulation.START,
                new Run.Setup(
                        "simulated",
                        "18.0",
                        "simulated",
                        null,
                        false,
                        config.masked().toString(),
                        "{}"),
                null));
        Engine engine = new Engine(config);
        List<EngineOutput> outputs = new ArrayList<>();
        long began = System.nanoTime();
        try (RunWriter writer = store.writer(Simulation.ID)) {
            for (int second = 1; second <= days * DAY; second++) {
                Instant now = Simulation.START.plusSeconds(second);
                int sinceStall = second % STALL_EVERY - STALL_EVERY / 2;
                EngineOutput output = engine.advance(
                        tape.play(now, second == BRIEF_STALL || (sinceStall >= 0 && sinceStall < STALL_SECONDS)));
                // Writing seconds only to expire them would take three times as long, and leave the same rows.
                boolean stored = Math.abs(sinceStall) <= 600
                        || Math.abs(second - BRIEF_STALL) <= 600
                        || second > days * DAY - 2 * STALL_EVERY;
                outputs.add(
                        stored
                                ? output
                                : new EngineOutput(
                                        output.frames().stream()
                                                .filter(frame -> frame.resolution() != Resolution.RAW)
                                                .toList(),
                                        output.alerts(),
                                        output.events()));
                if (second % SECONDS_A_WRITE == 0) {
                    writer.append(outputs);
                    outputs.clear();
                }
                if (second % SECONDS_A_ROUND == 0) {
                    stepBegan = System.nanoTime();
                    try (Expiry expiry = store.expiry(this::stepped)) {
                        expiry.expire(config.store(), Uptime.now());
                    }
                }
                if (second % DAY == 0) {
                    System.gc();
                    System.out.printf(
                            "day %2d: store %4d MB, log %2d MB, heap %.1f MB, after %d s%n",
                            second / DAY,
                            file.toFile().length() / 1_000_000,
                            Path.of(file + "-wal").toFile().length() / 1_000_000,
                            (double) ManagementFactory.getMemoryMXBean()
                                            .getHeapMemoryUsage()
                                            .getUsed()
                                    / 1e6,
                            Duration.ofNanos(System.nanoTime() - began).toSeconds());
                }
            }
        }
        System.out.printf(
                "%d steps of expiry, with the reading before and the checkpoint after: median %d ms, p99 %d ms, longest %d ms%n",
                stepMicros.getTotalCount(),
                stepMicros.getValueAtPercentile(50) / 1000,
                stepMicros.getValueAtPercentile(99) / 1000,
                stepMicros.getMaxValue() / 1000);
    }

    private void stepped() {
        stepMicros.recordValue((System.nanoTime() - stepBegan) / 1000);
        stepBegan = System.nanoTime();
    }

    private void read() {
        Store[] opened = new Store[1];
        report(time("resume: open, summary and engine, in a new JVM", () -> {
            opened[0] = Store.open(file);
            opened[0].read(Simulation.ID, Summarizer::summarize);
            return opened[0]
                    .read(Simulation.ID, past -> new Engine(config, past).left() == null)
                    .orElseThrow();
        }));
        Store store = opened[0];
        report(time("open to write", () -> Store.open(file).runs(1).size()));
        report(time("open to read", () -> Store.openIfPresent(file).isPresent()));
        Instant end = store.read(Simulation.ID, RunHistory::end).orElseThrow();
        BiConsumer<String, Function<RunHistory, Object>> query = (name, reader) ->
                report(time(name, () -> store.read(Simulation.ID, reader).orElseThrow()));
        report(time(
                "summary, the first of a process",
                () -> Store.openIfPresent(file)
                        .flatMap(fresh -> fresh.read(Simulation.ID, Summarizer::summarize))
                        .orElseThrow()));
        query.accept("summary", Summarizer::summarize);
        query.accept("runs", history -> RunListing.of(Summarizer.summarize(history)));
        query.accept("alerts", history -> AlertView.all(history.alerts()));
        Set<Event.Kind> kinds = EnumSet.allOf(Event.Kind.class);
        query.accept("events, the last hour", history -> history.events(kinds, end.minusSeconds(3600), end, 10_000));
        query.accept("events, 10,000", history -> history.events(kinds, Instant.EPOCH, end, 10_000));
        query.accept("events, 20,000", history -> history.events(kinds, Instant.EPOCH, end, 20_000));
        series(store, end);
    }

    /** Every pairing of some ranges, steps and sets of series. One that is refused as too large counts with its time. */
    private static void series(Store store, Instant end) {
        Map<String, Set<Metric>> sets = new LinkedHashMap<>();
        sets.put("throughput", Set.of(Metric.THROUGHPUT_TPS));
        sets.put("latency", Set.of(Metric.TRANSACTION_LATENCY_SECONDS));
        sets.put("sizes", Set.of(Metric.RELATION_SIZE_BYTES));
        sets.put("default", Sets.filter(EnumSet.allOf(Metric.class), metric -> !metric.isPerRelation()));
        sets.put("all", EnumSet.allOf(Metric.class));
        List<Timing> timings = new ArrayList<>();
        sets.forEach((name, metrics) -> {
            for (int hours : List.of(1, 6, 24, 7 * 24, 30 * 24)) {
                for (int step : List.of(0, 1, 7, 59, 60, 120, 600, 3540, 3600, DAY)) {
                    timings.add(time("series " + name + ", " + hours + "h, step " + step + "s", () -> {
                        try {
                            return store.read(
                                            Simulation.ID,
                                            history -> SeriesQuery.run(
                                                    history,
                                                    metrics,
                                                    end.minus(Duration.ofHours(hours)),
                                                    end,
                                                    step == 0 ? null : Duration.ofSeconds(step)))
                                    .orElseThrow();
                        } catch (SoakException e) {
                            checkState(e.kind() == SoakException.Kind.BAD_INPUT, e.problem());
                            return e.problem();
                        }
                    }));
                }
            }
        });
        timings.sort(Comparator.comparingDouble(Timing::cpuSeconds).reversed());
        System.out.println("Of " + timings.size() + " queries of series, the dearest, and then the median:");
        timings.stream().limit(12).forEach(Month::report);
        report(timings.get(timings.size() / 2));
        System.out.printf(
                "longest of them: %.2f s%n",
                timings.stream().mapToDouble(Timing::seconds).max().orElseThrow());
    }

    private record Timing(String name, double seconds, double cpuSeconds) {}

    /** Includes writing the answer as JSON. */
    private static Timing time(String name, Supplier<Object> work) {
        long cpu = ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
        long began = System.nanoTime();
        try {
            JSON.writeValue(OutputStream.nullOutputStream(), work.get());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return new Timing(
                name,
                (double) (System.nanoTime() - began) / 1e9,
                (double) (ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() - cpu) / 1e9);
    }

    private static void report(Timing timing) {
        System.out.printf("%6.2f s, %6.2f s of CPU: %s%n", timing.seconds, timing.cpuSeconds, timing.name);
    }
}
