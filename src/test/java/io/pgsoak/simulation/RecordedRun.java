package io.pgsoak.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.google.common.collect.Sets;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import org.tukaani.xz.LZMA2Options;
import org.tukaani.xz.XZInputStream;
import org.tukaani.xz.XZOutputStream;

/**
 * What the detectors judge of a real run, small enough to be kept with the tests. It is xz-compressed text, in blocks of
 * one source: a line with its name and the seconds between its frames, and then one for each series with its labels and
 * values, all separated by tabs.
 */
public final class RecordedRun {
    private static final Pattern JUDGED = Pattern.compile(
            "(throughput_tps|target_up|clients_.*|transaction(s|_errors|_latency|_service)|relation_size|.*unexplained|database_part|wait_seconds|host_cpu_seconds|sessions_active|tables_watched|database_size|.*(live|bloat)(_growth)?_bytes|(dead|live)_rows"
                    + "|relation_toast|rows_(inserted|updated|hot_updated|deleted)|.*vacuum.*|.*_age_xids|xids_assigned|horizon_.*|(max_)?wal(_size|_retained)?_bytes"
                    + "|wal_records|wal_full_page_images|checkpoints|checkpointer_seconds|checkpoint_timeout|.*memory.*|disk_free).*");

    /** Sizes need more digits than rates, since their growth is what counts. */
    private static final MathContext LEVEL_DIGITS = new MathContext(4);

    private static final MathContext RATE_DIGITS = new MathContext(2);

    private final List<EngineInput> inputs = new ArrayList<>();

    /** Takes a data directory, a run in it, and the file to write. */
    public static void main(String[] arguments) throws IOException {
        Set<Metric> evaluated = Sets.filter(
                EnumSet.allOf(Metric.class),
                metric -> JUDGED.matcher(metric.label()).matches());
        Map<String, List<Frame>> bySource = new TreeMap<>();
        Instant start = Store.openIfPresent(Path.of(arguments[0], "history.db"))
                .flatMap(store -> store.read(arguments[1], history -> {
                    history.scan(
                            Resolution.RAW,
                            evaluated,
                            frame -> bySource.computeIfAbsent(frame.source(), unused -> new ArrayList<>())
                                    .add(frame));
                    return history.run().startedAt();
                }))
                .orElseThrow();
        try (Writer out = new OutputStreamWriter(
                new XZOutputStream(Files.newOutputStream(Path.of(arguments[2])), new LZMA2Options(6)), UTF_8)) {
            for (List<Frame> frames : bySource.values()) {
                out.write(block(frames, start));
            }
        }
    }

    /** Reads one, and passes each value through a function that is also given its series and its second. */
    RecordedRun(InputStream compressed, Doctoring doctoring) throws IOException {
        for (String block : Splitter.on("\n\n")
                .omitEmptyStrings()
                .split(new String(new XZInputStream(compressed).readAllBytes(), UTF_8))) {
            List<List<String>> lines =
                    block.lines().map(Splitter.on('\t')::splitToList).toList();
            String source = lines.get(0).get(0);
            List<SeriesKey> keys =
                    lines.stream().skip(1).map(line -> key(line.get(0))).toList();
            long second = 0;
            for (int column = 1; column < lines.get(0).size(); column++) {
                long since = Long.parseLong(lines.get(0).get(column));
                second += since;
                Map<SeriesKey, Double> values = new HashMap<>();
                for (int row = 0; row < keys.size(); row++) {
                    String value = lines.get(row + 1).get(column);
                    if (!value.isEmpty()) {
                        values.put(keys.get(row), doctoring.apply(keys.get(row), second, Double.parseDouble(value)));
                    }
                }
                Instant at = Simulation.START.plusSeconds(second);
                inputs.add(
                        source.equals(Frame.LOAD) ? tick(at, values) : sample(source, at, values, Math.max(1, since)));
            }
        }
        inputs.sort(Comparator.comparing(EngineInput::at).thenComparing(Tick.class::isInstance));
    }

    static final Doctoring AS_IT_WAS = (key, second, value) -> value;

    /** Changes a recorded value. */
    interface Doctoring {
        double apply(SeriesKey key, long second, double value);
    }

    List<EngineInput> inputs() {
        return inputs;
    }

    private static String block(List<Frame> frames, Instant start) {
        StringBuilder text = new StringBuilder(frames.get(0).source());
        long before = start.getEpochSecond();
        for (Frame frame : frames) {
            text.append('\t').append(frame.start().getEpochSecond() - before);
            before = frame.start().getEpochSecond();
        }
        for (SeriesKey key : frames.stream()
                .flatMap(frame ->
                        Sets.union(frame.values().keySet(), frame.latencies().keySet()).stream())
                .distinct()
                .sorted()
                .toList()) {
            text.append('\n')
                    .append(String.join(
                            ",", Lists.asList(key.metric().label(), key.labels().toArray(String[]::new))));
            MathContext digits = key.metric().kind() == Metric.Kind.GAUGE || key.metric() == Metric.TRANSACTIONS
                    ? LEVEL_DIGITS
                    : RATE_DIGITS;
            for (Frame frame : frames) {
                Latency times = frame.latencies().get(key);
                // Of a histogram, the mean is kept.
                Bucket bucket = times == null
                        ? frame.values().get(key)
                        : Bucket.ofLevel(times.totalSeconds() / (double) times.count());
                text.append('\t')
                        .append(
                                bucket == null
                                        ? ""
                                        : new BigDecimal(bucket.sum(), digits)
                                                .stripTrailingZeros()
                                                .toPlainString());
            }
        }
        return text + "\n\n";
    }

    private static SeriesKey key(String text) {
        List<String> parts = Splitter.on(',').splitToList(text);
        return new SeriesKey(Labelled.parse(Metric.class, parts.get(0)), parts.subList(1, parts.size()));
    }

    private static EngineInput tick(Instant at, Map<SeriesKey, Double> values) {
        ToLongFunction<Metric> count = metric -> Math.round(values.get(metric.of()));
        List<Tick.Operation> types = values.keySet().stream()
                .filter(key -> key.metric() == Metric.TRANSACTION_ERRORS)
                .map(errors -> operation(errors.subject(), values))
                .toList();
        int timed =
                (int) types.stream().mapToLong(type -> type.response().count()).sum();
        return new Tick.Driven(
                at,
                types.isEmpty()
                        ? List.of(new Tick.Operation(
                                "all", count.applyAsLong(Metric.THROUGHPUT_TPS), 0, 0, 0, Latency.NONE))
                        : types,
                Simulation.latency(timed, 1e6 * values.getOrDefault(Metric.TRANSACTION_SERVICE_SECONDS.of(), 0.0)),
                count.applyAsLong(Metric.TRANSACTIONS_DROPPED),
                Duration.ZERO,
                new Tick.Clients(
                        (int) count.applyAsLong(Metric.CLIENTS_CONNECTED),
                        (int) count.applyAsLong(Metric.CLIENTS_CUT_OFF),
                        count.applyAsLong(Metric.TRANSACTIONS_UNKNOWN)),
                "",
                null);
    }

    private static Tick.Operation operation(String type, Map<SeriesKey, Double> values) {
        int done = values.get(Metric.TRANSACTIONS.of(type, Tick.COMMITTED)).intValue();
        int failed = values.get(Metric.TRANSACTION_ERRORS.of(type)).intValue();
        double seconds = values.getOrDefault(Metric.TRANSACTION_LATENCY_SECONDS.of(type), 0.0);
        return new Tick.Operation(type, done, 0, failed, 0, Simulation.latency(done + failed, 1e6 * seconds));
    }

    private static EngineInput sample(String source, Instant at, Map<SeriesKey, Double> values, long seconds) {

        return new Sample(
                source,
                at,
                values.entrySet().stream()
                        .map(value -> new Reading(
                                value.getKey(),
                                value.getValue(),
                                0,
                                value.getKey().metric().kind() == Metric.Kind.GAUGE ? 0 : (double) seconds))
                        .toList());
    }
}
