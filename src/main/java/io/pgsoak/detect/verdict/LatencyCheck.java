package io.pgsoak.detect.verdict;

import io.pgsoak.analysis.LatencyTrend;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Course;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The latency of each type of transaction is level, however high. */
final class LatencyCheck {
    /** A type stalls if more than one in a hundred of at least so many transactions take this long, in spells. */
    private static final double STALL_MILLIS = 3000;

    private static final int MIN_TRANSACTIONS = 300;
    private static final int MAX_BLOCKS = 200;

    private LatencyCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        if (run.isWatched()) {
            return Optional.empty();
        }
        Problems problems = Problems.of(run, AlertName.LATENCY_RISING);
        List<SeriesKey> types = run.course().timedTypes();
        return problems.standing()
                .or(() -> types.stream()
                        .filter(type -> !run.terms().isSilenced(AlertName.THROUGHPUT_STALL, Scene.WORKLOAD))
                        .flatMap(type -> stalls(run, type).stream())
                        .findFirst())
                .or(() -> problems.notice().map(text -> Assessment.notLevel(text, run)))
                .or(() -> Optional.of(
                        types.isEmpty() ? Assessment.unseen("No latency was recorded.") : trend(run, problems)));
    }

    private static Assessment trend(Evidence run, Problems problems) {
        List<LatencyTrend> trends = LatencyTrend.all(run.course(), run.terms().window());
        if (trends.isEmpty()) {
            return Assessment.tooShort(
                    "Too few transactions were timed, for too short a time, to show a trend.",
                    run.elapsed().multipliedBy(2));
        }
        List<LatencyTrend> comparable = trends.stream()
                .filter(trend -> trend.before() > 0 && !run.terms().isSilenced(AlertName.LATENCY_RISING, trend.type()))
                .sorted(Comparator.comparingDouble(trend -> -trend.present() / trend.before()))
                .toList();
        Function<LatencyTrend, String> text =
                trend -> "mean latency of " + trend.type() + " went " + trend.change() + ".";
        // No alert is raised for a rise that has only just begun, nor while another on throughput fires.
        return comparable.stream()
                .filter(trend -> trend.isUp(1.5, 100) || trend.endsUp(3, 100))
                .findFirst()
                .map(trend -> Assessment.notLevel("The " + text.apply(trend), run))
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
        Course course = run.course();
        double[] means = course.curve(type).blocks(0, course.seconds(), (int)
                Math.max(1, Math.min(MAX_BLOCKS, course.seconds() / course.grain())));
        double usual = all.percentileMillis(50) / 1000;
        long spells = Problems.spells(means, mean -> mean >= Math.max(STALL_MILLIS / 10_000, 10 * usual));
        boolean elsewhere =
                Problems.of(run, AlertName.THROUGHPUT_STALL).alerts().stream().anyMatch(AvailabilityCheck::isElsewhere);
        return spells < Problems.MIN_RETURNS || elsewhere
                ? Optional.empty()
                : Optional.of(Assessment.failing(
                        "The latency of " + type.subject() + " shot up in at least " + Words.count(spells, "spell")
                                + ": its p99 is " + Words.millis(all.percentileMillis(99)) + ", beside a median of "
                                + Words.millis(1000 * usual) + "."));
    }
}
