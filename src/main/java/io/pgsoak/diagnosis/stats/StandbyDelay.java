package io.pgsoak.diagnosis.stats;

import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Map;
import java.util.function.Function;

/** Tells a standby that is delayed on purpose. The primary does not know of a delay, nor what the standby's URL is. */
public final class StandbyDelay {
    private static final double SLACK_SECONDS = 30;
    private static final double SLACK_BYTES = 1 << 20;

    private StandbyDelay() {}

    /**
     * Whether one of {@code target.standbys} has a delay that covers a lag, and has about as much WAL left to replay.
     *
     * @param levels the last level of each series of a gauge
     */
    public static boolean explains(double seconds, double bytes, Function<Metric, Map<SeriesKey, Double>> levels) {
        Map<SeriesKey, Double> unreplayed = levels.apply(Metric.STANDBY_UNREPLAYED_BYTES);
        return levels.apply(Metric.STANDBY_APPLY_DELAY_SECONDS).entrySet().stream()
                .filter(delay -> delay.getValue() > 0 && seconds <= delay.getValue() + SLACK_SECONDS)
                .map(delay -> unreplayed.getOrDefault(
                        Metric.STANDBY_UNREPLAYED_BYTES.of(delay.getKey().subject()), 0.0))
                .anyMatch(left -> Math.abs(left - bytes) <= bytes / 2 + SLACK_BYTES);
    }
}
