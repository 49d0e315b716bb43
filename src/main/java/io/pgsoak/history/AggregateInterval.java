package io.pgsoak.history;

import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What some series came to over some seconds of load, which need not be next to each other. */
public final class AggregateInterval {
    private static final SeriesKey THROUGHPUT = Metric.THROUGHPUT_TPS.of();

    private final Map<SeriesKey, Bucket> values = new HashMap<>();

    /** Of no time at all. */
    public AggregateInterval() {}

    void add(SeriesKey key, Bucket later) {
        values.merge(key, later, Bucket::plus);
    }

    void add(AggregateInterval later) {
        later.values.forEach(this::add);
    }

    AggregateInterval copy() {
        AggregateInterval copy = new AggregateInterval();
        copy.values.putAll(values);
        return copy;
    }

    @Nullable
    Bucket bucket(SeriesKey key) {
        return values.get(key);
    }

    public double seconds() {
        return weight(THROUGHPUT);
    }

    public double tps() {
        return mean(THROUGHPUT);
    }

    public boolean has(SeriesKey key) {
        return values.containsKey(key);
    }

    /** A gauge's mean level or a counter's mean rate; 0 if it is not known. */
    public double mean(SeriesKey key) {
        Bucket bucket = values.get(key);
        return bucket == null ? 0 : bucket.mean();
    }

    public double sum(SeriesKey key) {
        Bucket bucket = values.get(key);
        return bucket == null ? 0 : bucket.sum();
    }

    /** The sum of all series of a metric. */
    public double sum(Metric metric) {
        return keys(metric).stream().mapToDouble(this::sum).sum();
    }

    /** How often a gauge was read, or for how many seconds a counter was. */
    public double weight(SeriesKey key) {
        Bucket bucket = values.get(key);
        return bucket == null ? 0 : bucket.weight();
    }

    /** The series that it has of a metric, in the order of their labels. */
    public List<SeriesKey> keys(Metric metric) {
        return values.keySet().stream()
                .filter(key -> key.metric() == metric)
                .sorted()
                .toList();
    }
}
