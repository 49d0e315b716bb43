package io.pgsoak.experiment;

import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.diagnosis.verdict.VerdictIssue;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.ComparedRun;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What came of a step.
 *
 * @param measured null if it failed
 * @param error why it failed
 */
public record StepResult(
        PlannedRun step,
        @Nullable Measured measured,
        @Nullable String error) {

    /**
     * What a step's run says.
     *
     * @param connectSeconds how long its clients took to connect
     * @param weakness what would keep a longer run from being sustainable
     */
    record Measured(
            Summary summary,
            ComparedRun contender,
            @Nullable Double connectSeconds,
            @Nullable VerdictIssue weakness) {}

    public static StepResult of(PlannedRun step, RunHistory history) {
        ComparedRun contender = ComparedRun.of(history);
        Summary summary = Summarizer.summarize(history);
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
        Evidence evidence = Summarizer.evidence(history);
        Double connect = evidence.totals()
                .get(Metric.CLIENTS_CONNECT_SECONDS.of())
                .map(Bucket::first)
                .orElse(null);
        return new StepResult(
                step,
                new Measured(
                        summary, contender, connect, VerdictIssue.of(evidence).orElse(null)),
                null);
    }

    static StepResult failed(PlannedRun step, String error) {
        return new StepResult(step, null, error);
    }

    /** The measurements of one variant's repeats. */
    static List<Measured> ofVariant(Variant variant, List<StepResult> results) {
        return results.stream()
                .filter(result -> result.step.variant().label().equals(variant.label()))
                .flatMap(result -> Stream.ofNullable(result.measured))
                .toList();
    }
}
