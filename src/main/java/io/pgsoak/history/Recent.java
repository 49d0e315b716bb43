package io.pgsoak.history;

import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The last stretch of every series, in memory, for the detectors. */
public final class Recent {
    private static final Duration SWEEP_EVERY = Duration.ofMinutes(1);

    private final Duration memory;
    private final Map<SeriesKey, Series> series = new HashMap<>();
    private Instant nextSweep = Instant.EPOCH;

    public Recent(Duration memory) {
        this.memory = memory;
    }

    public void add(Frame frame) {
        frame.values()
                .forEach((key, bucket) ->
                        series.computeIfAbsent(key, unused -> new Series()).add(frame.start(), bucket.sum()));
        if (frame.start().isAfter(nextSweep)) {
            Instant oldest = frame.start().minus(memory);
            series.values().forEach(points -> points.forgetBefore(oldest));
            series.values().removeIf(Series::isEmpty);
            nextSweep = frame.start().plus(SWEEP_EVERY);
        }
    }

    /** A series, which is empty if nothing is known of it. */
    public Series get(SeriesKey key) {
        Series found = series.get(key);
        return found == null ? new Series() : found;
    }

    /** What a metric has series about, such as the names of the tables. */
    public List<String> subjects(Metric metric) {
        return series.keySet().stream()
                .filter(key -> key.metric() == metric)
                .map(SeriesKey::subject)
                .distinct()
                .sorted()
                .toList();
    }
}
