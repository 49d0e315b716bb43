package io.pgsoak.report.timeline;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;

/** Some series, each with a bucket for each step in which it was measured. */
final class BucketedSeries {
    private final Map<SeriesKey, Map<Long, Bucket>> tracks = new HashMap<>();

    void add(long step, Frame frame, Predicate<SeriesKey> wanted) {
        frame.values().forEach((key, bucket) -> {
            if (wanted.test(key)) {
                tracks.computeIfAbsent(key, unused -> new HashMap<>()).merge(step, bucket, Bucket::plus);
            }
        });
    }

    /** The series of a metric, with the largest sum first. */
    List<SeriesKey> ranked(Metric metric) {
        Map<SeriesKey, Double> sums = new TreeMap<>();
        tracks.forEach((key, steps) -> {
            if (key.metric() == metric) {
                sums.put(key, steps.values().stream().mapToDouble(Bucket::sum).sum());
            }
        });
        return sums.entrySet().stream()
                .sorted(Map.Entry.<SeriesKey, Double>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .toList();
    }

    Map<Long, Double> means(SeriesKey key) {
        return total(List.of(key), Bucket::mean);
    }

    /** A figure of each step, added up over some series. */
    Map<Long, Double> total(Collection<SeriesKey> keys, ToDoubleFunction<Bucket> figure) {
        Map<Long, Double> totals = new HashMap<>();
        for (SeriesKey key : keys) {
            tracks.getOrDefault(key, Map.of())
                    .forEach((step, bucket) -> totals.merge(step, figure.applyAsDouble(bucket), Double::sum));
        }
        return totals;
    }

    /** For how many seconds of each step any of the series was measured. */
    Map<Long, Double> seconds() {
        Map<Long, Double> seconds = new HashMap<>();
        tracks.values()
                .forEach(steps -> steps.forEach((step, bucket) -> seconds.merge(step, bucket.weight(), Math::max)));
        return seconds;
    }
}
