package io.pgsoak.history;

import com.google.common.collect.Streams;
import io.pgsoak.model.Event;
import io.pgsoak.model.Fact;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** The last interval of every series, the last events and the latest facts, in memory, for the detectors. */
public final class RecentHistory {
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);
    private static final int MAX_EVENTS_OF_A_KIND = 2000;
    private static final RecentSeries NONE = new RecentSeries();

    /** A fact, and when it was seen. */
    public record Seen<F extends Fact>(F fact, Instant at) {}

    private final Duration memory;
    private final Map<Metric, Map<SeriesKey, RecentSeries>> series = new EnumMap<>(Metric.class);
    private final Map<Event.Kind, Deque<Event>> events = new EnumMap<>(Event.Kind.class);
    private final Map<Class<?>, Seen<Fact>> facts = new HashMap<>();
    private Instant nextSweep = Instant.EPOCH;

    public RecentHistory(Duration memory) {
        this.memory = memory;
    }

    public void add(Frame frame) {
        long millis = frame.start().toEpochMilli();
        frame.values()
                .forEach((key, bucket) -> series.computeIfAbsent(key.metric(), unused -> new HashMap<>())
                        .computeIfAbsent(key, unused -> new RecentSeries())
                        .add(millis, bucket));
        if (frame.start().isAfter(nextSweep)) {
            Instant oldest = frame.start().minus(memory);
            for (Map<SeriesKey, RecentSeries> ofMetric : series.values()) {
                ofMetric.values().forEach(points -> points.forgetBefore(oldest));
                ofMetric.values().removeIf(RecentSeries::isEmpty);
            }
            nextSweep = frame.start().plus(SWEEP_EVERY);
        }
    }

    public void add(Event event) {
        Deque<Event> ofKind = events.computeIfAbsent(event.kind(), unused -> new ArrayDeque<>());
        ofKind.addLast(event);
        if (ofKind.size() > MAX_EVENTS_OF_A_KIND) {
            ofKind.removeFirst();
        }
    }

    public void add(Fact fact, Instant at) {
        facts.put(fact.getClass(), new Seen<>(fact, at));
    }

    /** A series, which is empty if nothing is known of it. */
    public RecentSeries get(SeriesKey key) {
        RecentSeries found = all(key.metric()).get(key);
        return found == null ? NONE : found;
    }

    /** Every series of a metric. */
    public Map<SeriesKey, RecentSeries> all(Metric metric) {
        return series.getOrDefault(metric, Map.of());
    }

    /** What a metric has series about, such as the names of the tables. */
    public List<String> subjects(Metric metric) {
        return all(metric).keySet().stream()
                .map(SeriesKey::subject)
                .distinct()
                .sorted()
                .toList();
    }

    /** The increase of all series of a counter together. */
    public double sum(Metric counter, Instant from, Instant to) {
        double sum = 0;
        for (RecentSeries points : all(counter).values()) {
            sum += points.sum(from, to);
        }
        return sum;
    }

    /** The events of a kind that ended at or after a time, newest first. */
    public List<Event> events(Event.Kind kind, Instant from) {
        Deque<Event> ofKind = events.get(kind);
        return ofKind == null
                ? List.of()
                : Streams.stream(ofKind.descendingIterator())
                        .takeWhile(event -> !event.end().isBefore(from))
                        .toList();
    }

    public <F extends Fact> Optional<Seen<F>> fact(Class<F> type) {
        return Optional.ofNullable(facts.get(type)).map(seen -> new Seen<>(type.cast(seen.fact), seen.at));
    }

    /** What explains throughput, over those seconds of a range that pass a test. The test gets seconds since the epoch. */
    public AggregateInterval interval(Instant from, Instant to, LongPredicate chosen) {
        long first = from.getEpochSecond();
        long end = to.getEpochSecond();
        AggregateInterval interval = new AggregateInterval();
        for (Metric metric : RunTrend.KEPT) {
            all(metric)
                    .forEach((key, points) -> points.forEachSince(from, (second, bucket) -> {
                        // A counter's point speaks for the seconds up to it, and counts for as many as are chosen.
                        long length =
                                metric.kind() == Metric.Kind.COUNTER ? Math.max(1, Math.round(bucket.weight())) : 1;
                        long covered = LongStream.rangeClosed(
                                        Math.max(first, second - length + 1), Math.min(end - 1, second))
                                .filter(chosen)
                                .count();
                        if (covered > 0) {
                            double weight = bucket.weight() * (double) covered / (double) length;
                            interval.add(key, Bucket.ofIncrease(bucket.mean() * weight, weight));
                        }
                    }));
        }
        return interval;
    }
}
