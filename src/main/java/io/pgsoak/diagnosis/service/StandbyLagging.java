package io.pgsoak.diagnosis.service;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.diagnosis.stats.StandbyDelay;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Severity;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;

/** A standby falls ever further behind. One that is behind by a steady time, or by no more than its set delay, is well. */
public final class StandbyLagging extends Detector {
    /** A delay that is set on purpose builds up at first, so lag is judged over at least this many windows. */
    private static final int MIN_WINDOWS = 3;

    /** Or over this many, for a standby that has been seen to keep up. */
    private static final double MIN_WINDOWS_AFTER_KEEPING_UP = 1.5;

    private static final double MIN_GROWTH_SECONDS = 10;

    public StandbyLagging() {
        super(AlertName.STANDBY_LAGGING, Timing::lasting);
    }

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        // One that has disconnected has not caught up, so its alert stays.
        return context.recent().subjects(Metric.REPLICA_BEHIND_SECONDS).stream()
                .flatMap(standby -> evaluate(context, standby).stream())
                .toList();
    }

    private static Optional<Finding> evaluate(DetectorContext context, String standby) {
        SeriesKey key = Metric.REPLICA_BEHIND_SECONDS.of(standby);
        OptionalDouble level = context.level(key);
        if (level.isEmpty()) {
            return Optional.empty();
        }
        double behind = level.getAsDouble();
        double window = (double) context.window().toSeconds();
        double end = context.trend().seconds();
        TrendSeries curve = context.trend().curve(key);
        double from = end - MIN_WINDOWS_AFTER_KEEPING_UP * window;
        boolean keptUp = from > window && curve.mean(0, window) < Math.min(MIN_GROWTH_SECONDS, window / 4);
        Growth growth = Growth.lately(curve, end, MIN_WINDOWS * window)
                .filter(whole -> !keptUp || keepsRising(whole))
                .or(() -> keptUp ? Growth.over(curve, from, end) : Optional.empty())
                .orElse(Growth.NONE);
        double bytes = context.level(Metric.REPLICA_LAG_BYTES.of(standby)).orElse(0);
        double lately = behind - curve.mean(end - window, end - window / 2);
        if (behind < MIN_GROWTH_SECONDS
                || lately < growth.pace() * window / 8
                || StandbyDelay.explains(behind, bytes, metric -> levels(context, metric))) {
            return Optional.of(Finding.clear(standby));
        }
        if (!keepsRising(growth)) {
            return Optional.empty();
        }
        double unreplayed =
                context.level(Metric.REPLICA_UNREPLAYED_BYTES.of(standby)).orElse(0);
        Explanation why = unreplayed > bytes / 2
                ? new Explanation(
                        Cause.SLOW_REPLAY,
                        Explanation.Blame.SERVER,
                        "It has received " + Format.percent(Math.min(1, unreplayed / bytes))
                                + " of that, and its one replay process has not got to it.",
                        "On the standby, see whether replay is paused (pg_is_wal_replay_paused), waits for a query (max_standby_streaming_delay), or is short of disk or CPU. If it has a recovery_min_apply_delay on purpose, name it in target.standbys, so that pgsoak sees that.")
                : Explanation.unknown(
                        "Most of that has not reached it.",
                        "Look at the network to the standby, at its disk, and at whether it still runs.");
        return Optional.of(why.of(
                standby,
                Severity.PROBLEM,
                "It is " + Format.seconds(behind) + " and " + Format.bytes(bytes)
                        + " of WAL behind. That has grown by "
                        + Format.seconds(growth.amount()) + " in " + Format.seconds(growth.seconds())
                        + ", without slowing."));
    }

    private static boolean keepsRising(Growth growth) {
        return growth.isNotSlowing() && growth.slowest() >= growth.pace() / 3 && growth.amount() >= MIN_GROWTH_SECONDS;
    }

    private static Map<SeriesKey, Double> levels(DetectorContext context, Metric gauge) {
        Map<SeriesKey, Double> levels = new HashMap<>();
        context.recent()
                .all(gauge)
                .keySet()
                .forEach(key -> context.level(key).ifPresent(level -> levels.put(key, level)));
        return levels;
    }

    @Override
    protected Optional<Instant> began(DetectorContext context, String subject) {
        TrendSeries behind = context.trend().curve(Metric.REPLICA_BEHIND_SECONDS.of(subject));
        return context.trend()
                .failingSince((from, to) -> behind.over(from, to)
                        .filter(seconds -> seconds.min() < 1)
                        .isPresent());
    }
}
