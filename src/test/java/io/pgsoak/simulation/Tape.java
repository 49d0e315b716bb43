package io.pgsoak.simulation;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The last two minutes of a real run, as inputs that can be played over and over. */
final class Tape {
    private static final int SECONDS = 120;
    private static final Set<String> DERIVED = Set.of("analysis", "forecasts");

    private final Instant start;
    private final List<List<Function<Instant, EngineInput>>> samples = new ArrayList<>();
    private final Frame[] ticks = new Frame[SECONDS];
    private final Set<SeriesKey> series = new HashSet<>();

    Tape(RunHistory history) {
        Instant end = history.end().minusSeconds(10);
        start = end.minusSeconds(SECONDS);
        IntStream.range(0, SECONDS).forEach(second -> samples.add(new ArrayList<>()));
        history.scan(Resolution.RAW, start, end, EnumSet.allOf(Metric.class), this::add);
        checkState(Arrays.stream(ticks).allMatch(Objects::nonNull), "the run is too short");
        Set<Event.Kind> routine = Set.of(Event.Kind.AUTOVACUUM, Event.Kind.CHECKPOINT, Event.Kind.CHECKPOINT_LOGGED);
        for (Event event : history.events(routine, start, end, 10_000)) {
            if (event.end().isBefore(end)) {
                Duration length = Duration.between(event.at(), event.end());
                samples.get(index(event.end()))
                        .add(at -> new Event(
                                event.kind(),
                                at.minus(length),
                                event.until() == null ? null : at,
                                event.subject(),
                                event.text(),
                                event.figures()));
            }
        }
    }

    int series() {
        return series.size();
    }

    /** A second's inputs. In a stall no transaction finishes. */
    List<EngineInput> play(Instant at, boolean stalled) {
        int index = (int) (at.getEpochSecond() % SECONDS);
        List<EngineInput> inputs = new ArrayList<>();
        samples.get(index).forEach(sample -> inputs.add(sample.apply(at)));
        Frame frame = ticks[index];
        List<Tick.Operation> operations = new ArrayList<>();
        frame.values().keySet().stream()
                .filter(key -> key.metric() == Metric.TRANSACTION_ERRORS)
                .map(SeriesKey::subject)
                .forEach(type -> operations.add(
                        stalled
                                ? new Tick.Operation(type, 0, 0, 0, 0, Latency.NONE)
                                : new Tick.Operation(
                                        type,
                                        count(frame, Metric.TRANSACTIONS.of(type, Tick.COMMITTED)),
                                        count(frame, Metric.TRANSACTIONS.of(type, Tick.ROLLED_BACK)),
                                        0,
                                        0,
                                        times(frame, Metric.TRANSACTION_LATENCY_SECONDS.of(type)))));
        Map<String, Long> purged = new HashMap<>();
        frame.values().keySet().stream()
                .filter(key -> key.metric() == Metric.UPKEEP_ROWS)
                .forEach(key -> purged.put(key.subject(), count(frame, key)));
        Tick.Operation upkeep = new Tick.Operation(
                "upkeep",
                count(frame, Metric.UPKEEP_TRANSACTIONS.of()),
                0,
                0,
                0,
                times(frame, Metric.UPKEEP_LATENCY_SECONDS.of()));
        inputs.add(new Tick.Driven(
                at,
                operations,
                stalled ? Latency.NONE : times(frame, Metric.TRANSACTION_SERVICE_SECONDS.of()),
                0,
                Duration.ZERO,
                new Tick.Clients(4, 0, 0),
                "",
                new Tick.Upkeep(upkeep, purged)));
        return inputs;
    }

    private void add(Frame frame) {
        series.addAll(frame.values().keySet());
        series.addAll(frame.latencies().keySet());
        if (frame.source().equals(Frame.LOAD)) {
            ticks[index(frame.start())] = frame;
        } else if (!DERIVED.contains(frame.source())) {
            List<Reading> readings = frame.values().entrySet().stream()
                    .map(value -> new Reading(
                            value.getKey(),
                            value.getValue().sum(),
                            0,
                            value.getValue().weight()))
                    .toList();
            samples.get(index(frame.start())).add(at -> new Sample(frame.source(), at, readings));
        }
    }

    private int index(Instant time) {
        return (int) Duration.between(start, time).toSeconds();
    }

    private static long count(Frame frame, SeriesKey key) {
        Bucket bucket = frame.values().get(key);
        return bucket == null ? 0 : Math.round(bucket.sum());
    }

    private static Latency times(Frame frame, SeriesKey key) {
        return frame.latencies().getOrDefault(key, Latency.NONE);
    }
}
