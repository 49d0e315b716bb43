package io.pgsoak.report.timeline;

import static java.util.Objects.requireNonNull;

import io.pgsoak.history.Frame;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.report.Json;
import java.time.Instant;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The rate that was in force at each time of a run, apart from what a schedule made of it. */
final class AskedRate {
    /** NaN stands for flat out. */
    private final NavigableMap<Instant, Double> since = new TreeMap<>();

    AskedRate(RunHistory history) {
        since.put(
                Instant.MIN,
                Json.read(history.run().setup().configuration())
                        .at("/workload/rate")
                        .asDouble(Double.NaN));
        history.events(
                        Set.of(Event.Kind.RATE_CHANGED),
                        Instant.EPOCH,
                        RunHistory.FOR_EVER,
                        LoadControlState.MAX_COMMANDS)
                .forEach(change ->
                        since.put(change.at(), change.figures().getOrDefault(LoadControlState.RATE, Double.NaN)));
    }

    boolean wasChanged() {
        return since.size() > 1;
    }

    /** Null for flat out. */
    @Nullable
    Double at(Instant time) {
        double rate = requireNonNull(since.floorEntry(time)).getValue();
        return Double.isNaN(rate) ? null : rate;
    }

    /** A frame of load with the rate in force, unless it has a schedule's. */
    Frame addTo(Frame frame) {
        SeriesKey key = Metric.RATE_SCHEDULED_TPS.of();
        Double rate = at(frame.start());
        return rate == null
                        || frame.values().containsKey(key)
                        || !frame.values().containsKey(Metric.THROUGHPUT_TPS.of())
                ? frame
                : frame.with(key, rate);
    }
}
