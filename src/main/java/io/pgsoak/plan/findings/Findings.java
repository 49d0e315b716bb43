package io.pgsoak.plan.findings;

import io.pgsoak.model.Labelled;
import io.pgsoak.model.Words;
import io.pgsoak.plan.Experiment;
import io.pgsoak.plan.Kind;
import io.pgsoak.plan.Plan;
import io.pgsoak.plan.Result;
import io.pgsoak.plan.Rounds;
import io.pgsoak.plan.Search;
import io.pgsoak.plan.Variant;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.Contender;
import io.pgsoak.report.compare.Options;
import io.pgsoak.report.compare.Side;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An experiment's report. What is not known, or belongs to another kind, is null.
 *
 * @param failures a sentence for each thing that makes the answer a bad one
 * @param comparison of a matrix
 */
public record Findings(
        String id,
        Kind kind,
        State state,
        String conclusion,
        List<String> failures,
        List<String> warnings,
        List<StepView> steps,
        @Nullable Sweep sweep,
        @Nullable Comparison comparison,
        @Nullable SustainableRate search,
        @Nullable Profiles profiles) {

    /** How far it has come. */
    public enum State implements Labelled {
        FINISHED,
        /** It was interrupted, and can be resumed. */
        STOPPED,
        /** It came to its end, but a step failed. */
        FAILED
    }

    /**
     * The flame graphs, as paths within the experiment's directory.
     *
     * @param unavailable why some or all are missing
     */
    public record Profiles(List<Flame> steps, List<Flame> differences, List<String> unavailable) {}

    /** One flame graph. */
    public record Flame(String title, String file, long samples) {}

    public static Findings of(String id, Experiment experiment, List<Result> results, @Nullable Profiles profiles) {
        Plan plan = experiment.plan();
        boolean failed = results.stream()
                .anyMatch(result -> plan instanceof Search ? !Search.isEvidence(result) : result.measured() == null);
        State state = plan.next(results).isPresent() ? State.STOPPED : failed ? State.FAILED : State.FINISHED;
        List<StepView> steps = IntStream.range(0, results.size())
                .mapToObj(index -> StepView.of(index + 1, results.get(index)))
                .toList();
        List<String> warnings = new ArrayList<>();
        Sweep sweep = null;
        Comparison comparison = null;
        SustainableRate search = null;
        String conclusion;
        if (plan instanceof Search searching) {
            search = SustainableRate.of(results);
            conclusion = search.conclusion();
            warnings.addAll(search.warnings(searching, results));
        } else if (experiment.kind() == Kind.SWEEP) {
            sweep = Sweep.of(((Rounds) plan).variants(), results);
            conclusion = sweep.conclusion();
        } else if (experiment.kind() == Kind.MATRIX) {
            comparison = compare(((Rounds) plan).variants(), results, experiment.comparing(), warnings);
            conclusion = comparison == null
                    ? "Fewer than two cells have a result, so there is nothing to compare."
                    : comparison.conclusion();
        } else {
            conclusion = Succession.conclusion(results);
        }
        results.stream()
                .flatMap(result -> Stream.ofNullable(result.measured()))
                .flatMap(measured -> measured.mishaps().stream())
                .distinct()
                .forEach(mishap -> warnings.add("The schedule was not kept. " + mishap));
        List<String> limited = steps.stream()
                .filter(StepView::driverLimited)
                .map(StepView::label)
                .distinct()
                .toList();
        if (!limited.isEmpty()) {
            warnings.add(
                    "pgsoak itself was the limit in " + Words.list(limited)
                            + ", so the server may do more than is shown. Run it on a machine of its own, or give it more cores.");
        }
        FailedChecks checks = new FailedChecks(experiment.kind(), steps);
        checks.warning().ifPresent(warnings::add);
        List<String> failures = new ArrayList<>(checks.failures());
        if (comparison != null && comparison.regression()) {
            failures.add("A cell is worse than the base by more than experiment.maxRegression allows.");
        }
        if (search != null && search.sustainableTps() == null && state == State.FINISHED) {
            failures.add("No rate that was tried held.");
        }
        return new Findings(
                id,
                experiment.kind(),
                state,
                conclusion,
                failures,
                warnings,
                steps,
                sweep,
                comparison,
                search,
                profiles);
    }

    public boolean hasBadAnswer() {
        return !failures.isEmpty();
    }

    private static @Nullable Comparison compare(
            List<Variant> cells, List<Result> results, Options options, List<String> warnings) {
        List<Side> sides = new ArrayList<>();
        for (Variant cell : cells) {
            List<Contender> runs = Result.ofVariant(cell, results).stream()
                    .map(Result.Measured::contender)
                    .toList();
            if (!runs.isEmpty()) {
                sides.add(new Side(cell.label(), runs));
            }
        }
        if (sides.size() < 2) {
            return null;
        }
        if (!sides.get(0).label().equals(cells.get(0).label())) {
            warnings.add("The base, " + cells.get(0).label() + ", has no result, so "
                    + sides.get(0).label() + " takes its place.");
        }
        return Comparer.compare(sides, options);
    }
}
