package io.pgsoak.sample;

import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects what a sampler reads. */
final class Readings {
    private final List<Reading> readings = new ArrayList<>();

    /** Adds a value, unless the server could not give it. */
    void add(SeriesKey key, @Nullable Double value) {
        add(key, value, 0);
    }

    /** Adds a counter that can be compared with its last reading only while the epoch stays the same. */
    void add(SeriesKey key, @Nullable Double value, long epoch) {
        if (value != null && Double.isFinite(value)) {
            readings.add(new Reading(key, value, epoch));
        }
    }

    Sample toSample(String source, Instant at) {
        return new Sample(source, at, readings);
    }
}
