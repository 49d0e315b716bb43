package io.pgsoak.diagnosis.verdict;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.DoublePredicate;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** What the alerts of some names say about a check. */
record CheckAlerts(Evidence run, List<Alert> alerts) {
    /** What comes this often, and takes more than a share of the run, stands even if the last has resolved. */
    static final int MIN_RETURNS = 3;

    private static final double MAX_COST = 0.01;

    /** A stall's alert fires after three seconds, and resolves after five. */
    private static final double STALL_OVERHANG_SECONDS = 2;

    static CheckAlerts of(Evidence run, AlertName... names) {
        List<AlertName> wanted = List.of(names);
        return new CheckAlerts(
                run,
                run.alerts().stream()
                        .filter(alert -> wanted.contains(alert.name()))
                        .toList());
    }

    /** A problem that is unresolved, or problems that keep coming back. */
    Optional<Assessment> standing() {
        List<Alert> unresolved =
                alerts.stream().filter(Alert::isUnresolvedProblem).toList();
        if (!unresolved.isEmpty()) {
            return Optional.of(Assessment.failing(describe(unresolved)));
        }
        return recurring(alert -> alert.diagnosis().severity() == Severity.PROBLEM)
                .map(Assessment::failing);
    }

    /** A sentence on the alerts that pass a test, if they came too often and cost too much. */
    Optional<String> recurring(Predicate<Alert> counted) {
        Set<Range<Double>> episodes = episodes(counted);
        double seconds = seconds(episodes);
        if (episodes.size() < MIN_RETURNS || seconds <= MAX_COST * run.trend().seconds()) {
            return Optional.empty();
        }
        List<Alert> all = alerts.stream().filter(counted).toList();
        return Optional.of(
                Format.list(all.stream().map(Alert::headline).distinct().toList()) + ": "
                        + Format.count(episodes.size(), "time") + ", for about " + Format.seconds(seconds)
                        + " in all, which is "
                        + Format.percent(seconds / run.trend().seconds()) + " of the run.");
    }

    /** Sentences on the notices that still fire. */
    Optional<String> notice() {
        return Optional.of(alerts.stream().filter(Alert::isFiring).toList())
                .filter(firing -> !firing.isEmpty())
                .map(CheckAlerts::describe);
    }

    /** A sentence on the problems that have resolved, with a space before it; empty if there was none. */
    String overcome() {
        List<String> names = alerts.stream()
                .filter(alert -> alert.diagnosis().severity() == Severity.PROBLEM)
                .map(alert -> alert.name().title())
                .toList();
        return names.isEmpty()
                ? ""
                : " On the way it got over " + Format.count(names.size(), "problem") + ": "
                        + Format.list(names.stream().distinct().toList()) + ".";
    }

    /** The times, in seconds of load, in which any alert that passes a test fired. */
    Set<Range<Double>> episodes(Predicate<Alert> counted) {
        RangeSet<Double> times = TreeRangeSet.create();
        RunTrend trend = run.trend();
        alerts.stream().filter(counted).forEach(alert -> {
            double from = trend.secondAt(alert.firedAt());
            double to = trend.secondAt(requireNonNullElse(alert.resolvedAt(), RunHistory.FOR_EVER))
                    - (alert.name() == AlertName.THROUGHPUT_STALL ? STALL_OVERHANG_SECONDS : 0);
            times.add(Range.closed(from, Math.max(from, to)));
        });
        return times.asRanges();
    }

    static double seconds(Set<Range<Double>> episodes) {
        return episodes.stream()
                .mapToDouble(episode -> episode.upperEndpoint() - episode.lowerEndpoint())
                .sum();
    }

    /** How many times values went from failing a test to passing it. */
    static long episodes(double[] values, DoublePredicate bad) {
        double[] known = Arrays.stream(values).filter(Double::isFinite).toArray();
        return IntStream.range(0, known.length)
                .filter(i -> bad.test(known[i]) && (i == 0 || !bad.test(known[i - 1])))
                .count();
    }

    private static String describe(List<Alert> firing) {
        List<String> others =
                firing.stream().map(Alert::headline).distinct().skip(1).toList();
        return firing.get(0).headline() + ": " + firing.get(0).diagnosis().evidence()
                + (others.isEmpty() ? "" : " Also: " + Format.list(others) + ".");
    }
}
