package io.pgsoak.diagnosis.verdict;

import com.google.common.collect.Maps;
import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.diagnosis.stats.StandbyDelay;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.TrendSeries;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** WAL does not pile up, and standbys keep up with it. */
final class WalChecks {
    /** A slot moves on at a checkpoint at the latest, so one that has not for this long has been left. */
    private static final double MIN_RETAINED_SECONDS = 600;

    private static final double MIN_RETAINED_SHARE = 0.05;
    private static final double MIN_LAG_SECONDS = 10;

    private WalChecks() {}

    static Optional<Assessment> wal(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.WAL_RETAINED, AlertName.CHECKPOINTS_FORCED);
        double size = run.last(Metric.WAL_SIZE_BYTES.of());
        return problems.standing()
                .or(() -> retained(run).map(text -> Assessment.notLevel(text, run)))
                .or(() -> Optional.of(Assessment.doubtful("The archiver's last attempt failed."))
                        .filter(unused -> run.last(Metric.WAL_ARCHIVE_FAILING.of()) > 0))
                .or(() -> Optional.of(
                        Double.isNaN(size)
                                ? Assessment.unseen("The WAL on disk was not seen." + run.monitorGrant())
                                : Assessment.ok("The WAL takes " + Format.bytes(size)
                                        + ", and no slot or archiver retains a growing amount, after "
                                        + Format.count(run.total(Metric.CHECKPOINTS), "checkpoint") + "."
                                        + problems.overcome())));
    }

    /** What is kept rises with a good part of what is written, and even its least of late is above its most before. */
    private static Optional<String> retained(Evidence run) {
        RunTrend trend = run.trend();
        double end = trend.seconds();
        double seconds = Math.max(MIN_RETAINED_SECONDS, end - run.startOfLast(1 / 3.0));
        double from = end - seconds;
        TrendSeries kept = trend.curve(Metric.WAL_RETAINED_BYTES.of());
        Growth growth = Growth.over(kept, from, end).orElse(Growth.NONE);
        double share = growth.pace() / trend.curve(Metric.WAL_BYTES.of()).mean(from, end);
        double before = kept.over(from - seconds / 2, from).map(Bucket::max).orElse(0.0);
        double lately = kept.over(end - seconds / 3, end).map(Bucket::min).orElse(0.0);
        return from >= 0 && growth.isSteady() && share > MIN_RETAINED_SHARE && lately > before
                ? Optional.of(retainer(run) + " keeps " + Format.bytes(run.last(Metric.WAL_RETAINED_BYTES.of()))
                        + " of WAL, with " + Format.percent(Math.min(1, share)) + " of what was written in the last "
                        + Format.seconds(seconds) + ".")
                : Optional.empty();
    }

    private static String retainer(Evidence run) {
        return run.totals().latest(Metric.SLOT_RETAINED_BYTES).entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .filter(slot -> slot.getValue() >= run.last(Metric.WAL_RETAINED_BYTES.of()) / 2)
                .map(slot -> "The slot " + slot.getKey().subject())
                .orElse("The archiver");
    }

    static Optional<Assessment> replication(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.STANDBY_LAGGING);
        Map<SeriesKey, Double> behind = run.totals().latest(Metric.REPLICA_BEHIND_SECONDS);
        return problems.standing()
                .or(() -> Optional.of(Assessment.unseen(
                                "This role cannot see how far the standbys have come." + run.monitorGrant()))
                        .filter(unused -> run.last(Metric.REPLICAS_HIDDEN.of()) > 0))
                .or(() -> gone(run, behind.keySet()))
                .or(() -> behind.keySet().stream()
                        .filter(key -> !run.verdictSettings().isSilenced(AlertName.STANDBY_LAGGING, key.subject()))
                        .flatMap(key -> falling(run, key).stream())
                        .findFirst())
                .or(() -> behind.entrySet().stream()
                        .max(Map.Entry.comparingByValue())
                        .map(worst -> Assessment.ok("No standby falls further behind than it is set to. The last is "
                                + worst.getKey().subject() + ", by " + Format.seconds(worst.getValue()) + "."
                                + problems.overcome())));
    }

    /** One that followed for a good part of the run. A backup, or the first copy of a subscription, comes and goes. */
    private static Optional<Assessment> gone(Evidence run, Set<SeriesKey> connected) {
        double samples = run.totals()
                .get(Metric.WAL_POSITION_BYTES.of())
                .map(Bucket::weight)
                .orElse(0.0);
        Stream<SeriesKey> left = run.totals().all(Metric.REPLICA_BEHIND_SECONDS).entrySet().stream()
                .filter(seen ->
                        !connected.contains(seen.getKey()) && seen.getValue().weight() > samples / 10)
                .map(Map.Entry::getKey);
        Stream<SeriesKey> down =
                Maps.filterValues(run.totals().latest(Metric.STANDBY_UP), up -> up == 0).keySet().stream();
        return Stream.concat(left, down)
                .map(SeriesKey::subject)
                .filter(standby -> !run.verdictSettings().isSilenced(AlertName.STANDBY_LAGGING, standby))
                .findFirst()
                .map(standby ->
                        Assessment.unseen("The standby " + standby + " is not connected, so its lag is not known."));
    }

    private static Optional<Assessment> falling(Evidence run, SeriesKey key) {
        double end = run.trend().seconds();
        double behind = run.last(key);
        TrendSeries curve = run.trend().curve(key);
        double rise = curve.mean(end - run.windowSeconds() / 2, end)
                - curve.mean(end - run.windowSeconds(), end - run.windowSeconds() / 2);
        return behind >= MIN_LAG_SECONDS
                        && rise >= Math.min(MIN_LAG_SECONDS, run.windowSeconds() / 4)
                        && !StandbyDelay.explains(
                                behind, run.last(Metric.REPLICA_LAG_BYTES.of(key.subject())), run.totals()::latest)
                ? Optional.of(Assessment.notLevel(
                        "The standby " + key.subject() + " is " + Format.seconds(behind)
                                + " behind, and that is rising.",
                        run))
                : Optional.empty();
    }
}
