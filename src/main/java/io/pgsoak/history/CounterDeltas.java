package io.pgsoak.history;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Turns samples into frames, and with that a counter's running totals into increases. */
public final class CounterDeltas {
    /** How long a counter that is missing from its sampler's readings is remembered. */
    private static final Duration MEMORY = Duration.ofHours(1);

    private record Seen(Reading reading, Instant at) {}

    private final Map<String, Map<SeriesKey, Seen>> bySource = new HashMap<>();

    public Frame toFrame(Sample sample) {
        Map<SeriesKey, Seen> seen = bySource.computeIfAbsent(sample.source(), source -> new HashMap<>());
        Map<SeriesKey, Bucket> values = new HashMap<>();
        for (Reading reading : sample.readings()) {
            if (reading.key().metric().kind() == Metric.Kind.GAUGE) {
                values.put(reading.key(), Bucket.ofLevel(reading.value()));
                continue;
            }
            if (reading.seconds() > 0) {
                values.put(reading.key(), Bucket.ofIncrease(reading.value(), reading.seconds()));
                continue;
            }
            Seen before = seen.put(reading.key(), new Seen(reading, sample.at()));
            // What happened between the last reading and a reset is unknown. Leaving it out beats guessing at it.
            if (before != null
                    && before.reading.epoch() == reading.epoch()
                    && before.reading.value() <= reading.value()) {
                double seconds =
                        Math.max(1, Duration.between(before.at, sample.at()).toMillis()) / 1000.0;
                values.put(reading.key(), Bucket.ofIncrease(reading.value() - before.reading.value(), seconds));
            }
        }
        Instant oldest = sample.at().minus(MEMORY);
        seen.values().removeIf(last -> last.at.isBefore(oldest));
        return new Frame(sample.source(), Resolution.RAW, sample.at(), values, Map.of());
    }
}
