package io.pgsoak.history;

import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** Adds up frames, which must come oldest first within each source. Histograms are merged, never averaged. */
public final class FrameSum {
    private final Map<SeriesKey, Bucket> values = new HashMap<>();
    private final Map<SeriesKey, Histogram> latencies = new HashMap<>();

    private final Map<String, Frame> newest = new HashMap<>();

    public void add(Frame frame) {
        if (frame.hasReadings()) {
            newest.put(frame.source(), frame);
        }
        frame.values().forEach((key, bucket) -> values.merge(key, bucket, Bucket::plus));
        frame.latencies()
                .forEach((key, latency) -> latency.addTo(
                        latencies.computeIfAbsent(key, unused -> new Histogram(Latency.SIGNIFICANT_DIGITS))));
    }

    public FrameSum copy() {
        FrameSum copy = new FrameSum();
        copy.values.putAll(values);
        copy.newest.putAll(newest);
        latencies.forEach((key, histogram) -> copy.latencies.put(key, histogram.copy()));
        return copy;
    }

    public Frame toFrame(String source, Resolution resolution, Instant start) {
        Map<SeriesKey, Latency> merged = new HashMap<>();
        latencies.forEach((key, histogram) -> merged.put(key, Latency.ofMicros(histogram)));
        return new Frame(source, resolution, start, Map.copyOf(values), merged);
    }

    public Optional<Bucket> get(SeriesKey key) {
        return Optional.ofNullable(values.get(key));
    }

    /** Every series of a metric, in the order of their labels. */
    public SortedMap<SeriesKey, Bucket> all(Metric metric) {
        SortedMap<SeriesKey, Bucket> found = new TreeMap<>();
        values.forEach((key, bucket) -> {
            if (key.metric() == metric) {
                found.put(key, bucket);
            }
        });
        return found;
    }

    /** The last level of each series of a gauge, without those that have ended, as a dropped table's do. */
    public SortedMap<SeriesKey, Double> latest(Metric gauge) {
        SortedMap<SeriesKey, Double> found = new TreeMap<>();
        newest.values()
                .forEach(frame -> frame.values().forEach((key, bucket) -> {
                    if (key.metric() == gauge) {
                        found.put(key, bucket.last());
                    }
                }));
        return found;
    }

    public @Nullable Long first(SeriesKey gauge) {
        return get(gauge).map(bucket -> Math.round(bucket.first())).orElse(null);
    }

    public @Nullable Long last(SeriesKey gauge) {
        return get(gauge).map(bucket -> Math.round(bucket.last())).orElse(null);
    }

    /** The increase of a counter, summed over the series whose labels begin with those given; null if never read. */
    public @Nullable Long total(Metric counter, String... labels) {
        List<Bucket> matching = all(counter).entrySet().stream()
                .filter(series ->
                        series.getKey().labels().subList(0, labels.length).equals(List.of(labels)))
                .map(Map.Entry::getValue)
                .toList();
        return matching.isEmpty()
                ? null
                : Long.valueOf(
                        Math.round(matching.stream().mapToDouble(Bucket::sum).sum()));
    }

    /** The times of all series of a metric whose labels begin with those given. */
    public Latency latency(Metric metric, String... labels) {
        Histogram merged = new Histogram(Latency.SIGNIFICANT_DIGITS);
        latencies.forEach((key, histogram) -> {
            if (key.metric() == metric && key.labels().subList(0, labels.length).equals(List.of(labels))) {
                merged.add(histogram);
            }
        });
        return Latency.ofMicros(merged);
    }
}
