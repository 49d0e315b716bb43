package io.pgsoak.diagnosis.stats;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Follows the age of the oldest transaction id, and makes an event of each freeze, with what it cost. */
public final class FreezeTracker {
    /** A freeze that is under way, and the time before it that it is held against. */
    private record Begun(Instant at, double second, double usualTps, double usualWalPace) {}

    private final Duration window;
    private double age = Double.NaN;
    private double peak;
    private Instant sampledAt = Instant.EPOCH;
    private @Nullable Begun begun;

    public FreezeTracker(Duration window) {
        this.window = window;
    }

    /** Takes each frame, and returns the freeze that it ends. */
    public Optional<Event> add(Frame frame, RunTrend trend) {
        Bucket ages = frame.values().get(Metric.SERVER_AGE_XIDS.of());
        Bucket limits = frame.values().get(Metric.FREEZE_MAX_AGE_XIDS.of());
        if (ages == null || limits == null) {
            return Optional.empty();
        }
        double limit = limits.last();
        Bucket used = frame.values().get(Metric.XIDS_ASSIGNED.of());
        // A quick freeze begins and ends between two samples.
        double unfrozen = Double.isNaN(age) || used == null ? ages.last() : age + used.sum();
        boolean fell = ages.last() < age;
        if (begun == null && unfrozen >= limit) {
            double end = trend.seconds();
            double from = end - (double) window.toSeconds();
            begun = new Begun(
                    Double.isNaN(age) ? frame.start() : sampledAt,
                    end,
                    trend.curve(Metric.THROUGHPUT_TPS.of()).mean(from, end),
                    trend.curve(Metric.WAL_BYTES.of()).mean(from, end));
            peak = 0;
        }
        peak = Math.max(peak, unfrozen);
        age = ages.last();
        sampledAt = frame.start();
        Begun ended = begun;
        if (ended == null || age >= limit || (!fell && age >= unfrozen)) {
            return Optional.empty();
        }
        begun = null;
        return Optional.of(event(ended, trend));
    }

    private Event event(Begun freeze, RunTrend trend) {
        double seconds = (double) Duration.between(freeze.at, sampledAt).toMillis() / 1000;
        double end = trend.seconds();
        Map<String, Double> figures = new HashMap<>(Map.of(
                "peakAgeXids", peak,
                "tps", trend.curve(Metric.THROUGHPUT_TPS.of()).mean(freeze.second, end),
                "usualTps", freeze.usualTps,
                "walBytes",
                        Math.rint(seconds * trend.curve(Metric.WAL_BYTES.of()).mean(freeze.second, end)),
                "usualWalBytes", Math.rint(seconds * freeze.usualWalPace)));
        figures.values().removeIf(value -> !Double.isFinite(value));
        return new Event(
                Event.Kind.FREEZE,
                freeze.at,
                sampledAt,
                "server",
                "A freeze to prevent wraparound took " + Format.seconds(seconds)
                        + ", and brought the oldest id's age from " + Format.number(peak) + " down to "
                        + Format.number(age) + ".",
                figures);
    }
}
