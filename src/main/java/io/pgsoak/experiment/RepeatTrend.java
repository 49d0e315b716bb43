package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Format;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.Summary;
import io.pgsoak.report.text.Cells;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What runs one after the other did to the size and the speed, in a sentence or two. */
final class RepeatTrend {
    private RepeatTrend() {}

    static String conclusion(List<StepResult> results) {
        List<Summary> runs = results.stream()
                .flatMap(result -> Stream.ofNullable(result.measured()))
                .map(StepResult.Measured::summary)
                .toList();
        if (runs.isEmpty()) {
            return "No run has a result.";
        }
        Summary first = runs.get(0);
        Summary last = runs.get(runs.size() - 1);
        if (runs.size() == 1) {
            return "The run is " + first.verdict().label() + ". " + first.verdictReason();
        }
        boolean met = results.stream()
                .flatMap(result -> Stream.ofNullable(result.measured()))
                .allMatch(run -> run.contender().metItsRate());
        String speed = met ? latency(first, last) : throughput(first, last);
        Long from = first.space().startBytes();
        Long to = last.space().endBytes();
        if (from == null || to == null || results.get(results.size() - 1).step().start() == PlannedRun.Start.FRESH) {
            return speed;
        }
        boolean measured = runs.stream().allMatch(run -> run.space().bloatGrowthBytes() != null);
        return Format.count(runs.size(), "run") + " took the database from " + Format.bytes(from.doubleValue()) + " to "
                + Format.bytes(to.doubleValue())
                + (measured
                        ? ": live data " + change(runs, Summary.Space::liveGrowthBytes) + " and bloat "
                                + change(runs, Summary.Space::bloatGrowthBytes)
                        : "")
                + ". " + speed
                + SlowdownCause.Cost.of(first)
                        .filter(unused -> !met)
                        .flatMap(before ->
                                SlowdownCause.Cost.of(last).map(after -> SlowdownCause.explain(before, after)))
                        .orElse("");
    }

    private static String throughput(Summary first, Summary last) {
        double change = requireNonNull(last.throughput().tps())
                        / requireNonNull(first.throughput().tps())
                - 1;
        return "The last run was " + Format.percent(Math.abs(change)) + (change < 0 ? " slower" : " faster")
                + " than the first.";
    }

    private static String latency(Summary first, Summary last) {
        Percentiles from = first.latencyMillis();
        Percentiles to = last.latencyMillis();
        return "Every run met the rate. From the first to the last, p50 went from " + Cells.millis(from.p50()) + " to "
                + Cells.millis(to.p50()) + ", and p99 from " + Cells.millis(from.p99()) + " to "
                + Cells.millis(to.p99()) + ".";
    }

    private static String change(List<Summary> runs, Function<Summary.Space, @Nullable Long> growth) {
        double bytes = runs.stream()
                .mapToLong(run -> requireNonNullElse(growth.apply(run.space()), 0L))
                .sum();
        return (bytes < 0 ? "shrank by " : "grew by ") + Format.bytes(Math.abs(bytes));
    }
}
