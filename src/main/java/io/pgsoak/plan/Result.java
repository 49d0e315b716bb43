package io.pgsoak.plan;

import io.pgsoak.detect.verdict.Check;
import io.pgsoak.detect.verdict.Evidence;
import io.pgsoak.detect.verdict.Weakness;
import io.pgsoak.history.Archive;
import io.pgsoak.history.Bucket;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.Contender;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of a step.
 *
 * @param measured null if it failed
 * @param error why it failed
 */
public record Result(
        PlannedRun step,
        @Nullable Measured measured,
        @Nullable String error) {
    private static final int MOST_EVENTS = 100_000;
    private static final int MOST_MISHAPS = 20;

    /**
     * What a step's run says.
     *
     * @param connectSeconds how long its clients took to connect
     * @param weakness what would keep a longer run from being sustainable
     * @param mishaps the failures of its schedule's actions
     */
    public record Measured(
            Summary summary,
            Contender contender,
            @Nullable Double connectSeconds,
            @Nullable Weakness weakness,
            List<String> mishaps) {}

    public static Result of(PlannedRun step, Archive archive) {
        Contender contender = Contender.of(archive);
        Summary summary = Summarizer.summarize(archive);
        if (!summary.notUndone().isEmpty()) {
            return failed(step, String.join(" ", summary.notUndone()));
        }
        if (summary.transactions() == 0) {
            return failed(
                    step,
                    "No transaction finished in run " + summary.id() + ". "
                            + summary.checks().stream()
                                    .filter(check ->
                                            check.name().equals("errors") && check.status() == Check.Status.FAILING)
                                    .map(check -> check.evidence() + " ")
                                    .collect(Collectors.joining())
                            + "'pgsoak report " + summary.id() + "' says more.");
        }
        Evidence evidence = Summarizer.evidence(archive);
        Double connect = evidence.totals()
                .get(Metric.CLIENTS_CONNECT_SECONDS.of())
                .map(Bucket::first)
                .orElse(null);
        List<String> mishaps =
                archive.events(Set.of(Event.Kind.SCHEDULED), Instant.EPOCH, Archive.FOR_EVER, MOST_EVENTS).stream()
                        .filter(event -> event.figures().containsKey(Event.FAILED))
                        .map(Event::text)
                        .distinct()
                        .limit(MOST_MISHAPS)
                        .toList();
        return new Result(
                step,
                new Measured(summary, contender, connect, Weakness.of(evidence).orElse(null), mishaps),
                null);
    }

    public static Result failed(PlannedRun step, String error) {
        return new Result(step, null, error);
    }

    /** The measurements of one variant's repeats. */
    public static List<Measured> ofVariant(Variant variant, List<Result> results) {
        return results.stream()
                .filter(result -> result.step.variant().label().equals(variant.label()))
                .flatMap(result -> Stream.ofNullable(result.measured))
                .toList();
    }
}
