package io.pgsoak.diagnosis.verdict;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.stats.LatencyTrend;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The latency of each type of transaction is level, however high. */
final class LatencyCheck {
    /** A type stalls if more than one in a hundred of at least so many transactions take this long, in episodes. */
    private static final double STALL_MILLIS = 3000;

    private static final int MIN_TRANSACTIONS = 300;
    private static final int MAX_BLOCKS = 200;

    private LatencyCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        if (run.isWatched()) {
            return Optional.empty();
        }
        CheckAlerts problems = CheckAlerts.of(run, AlertName.LATENCY_RISING);
        List<SeriesKey> types = run.trend().timedTypes();
        return problems.standing()
                .or(() -> types.stream()
                        .filter(type ->
                                !run.verdictSettings().isSilenced(AlertName.THROUGHPUT_STALL, DetectorContext.WORKLOAD))
                        .flatMap(type -> stalls(run, type).stream())
                        .findFirst())
                .or(() -> problems.notice().map(text -> Assessment.notLevel(text, run)))
                .or(() -> Optional.of(
                        types.isEmpty() ? Assessment.unseen("No latency was recorded.") : trend(run, problems)));
    }

    private static Assessment trend(Evidence run, CheckAlerts problems) {
        List<LatencyTrend> trends =
                LatencyTrend.all(run.trend(), run.verdictSettings().window());
        if (trends.isEmpty()) {
            return Assessment.tooShort(
                    "Too few transactions were timed, for too short a time, to show a trend.",
                    run.elapsed().multipliedBy(2));
        }
        List<LatencyTrend> comparable = trends.stream()
                .filter(latency -> latency.before() > 0
                        && !run.verdictSettings().isSilenced(AlertName.LATENCY_RISING, latency.type()))
                .sorted(Comparator.comparingDouble(latency -> -latency.present() / latency.before()))
                .toList();
        Function<LatencyTrend, String> text =
                latency -> "mean latency of " + latency.type() + " went " + latency.change() + ".";
        // No alert is raised for a rise that has only just begun, nor while another on throughput fires.
        return comparable.stream()
                .filter(latency -> latency.isUp(1.5, 100) || latency.endsUp(3, 100))
                .findFirst()
                .map(latency -> Assessment.notLevel("The " + text.apply(latency), run))
                .orElse(Assessment.ok((comparable.isEmpty()
                                ? "No type's latency rose at a steady load."
                                : "No type has a rise that counts. At worst, the " + text.apply(comparable.get(0)))
                        + problems.overcome()));
    }

    /** With clients to spare, one type can stall again and again while throughput hardly dips. */
    private static Optional<Assessment> stalls(Evidence run, SeriesKey type) {
        Latency all = run.totals().latency(Metric.TRANSACTION_LATENCY_SECONDS, type.subject());
        if (all.count() < MIN_TRANSACTIONS || all.percentileMillis(99) < STALL_MILLIS) {
            return Optional.empty();
        }
        RunTrend trend = run.trend();
        double[] means = trend.curve(type).blocks(0, trend.seconds(), (int)
                Math.max(1, Math.min(MAX_BLOCKS, trend.seconds() / trend.resolution())));
        double usual = all.percentileMillis(50) / 1000;
        long episodes = CheckAlerts.episodes(means, mean -> mean >= Math.max(STALL_MILLIS / 10_000, 10 * usual));
        boolean elsewhere = CheckAlerts.of(run, AlertName.THROUGHPUT_STALL).alerts().stream()
                .anyMatch(AvailabilityCheck::isElsewhere);
        return episodes < CheckAlerts.MIN_RETURNS || elsewhere
                ? Optional.empty()
                : Optional.of(Assessment.failing(
                        "The latency of " + type.subject() + " shot up in at least " + Format.count(episodes, "episode")
                                + ": its p99 is " + Format.millis(all.percentileMillis(99)) + ", beside a median of "
                                + Format.millis(1000 * usual) + "."));
    }
}
