package io.pgsoak.experiment;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.ComparisonMethod;
import io.pgsoak.report.compare.Setup;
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
 * @param setup versions, hardware, load and settings; those in which the cells of a matrix differ are in its comparison
 * @param comparison of a matrix
 * @param tuning its fields stand beside the others in JSON
 */
public record ExperimentReport(
        String id,
        ExperimentKind kind,
        State state,
        String conclusion,
        List<String> failures,
        List<String> warnings,
        List<StepView> steps,
        List<Comparison.Difference> setup,
        @Nullable Sweep sweep,
        @Nullable Comparison comparison,
        @Nullable SustainableRate search,
        @Nullable SlicesResult slices,
        @JsonUnwrapped @Nullable TuningResult tuning,
        @Nullable Profiles profiles) {

    /** Two pairs would leave one degree of freedom, with which next to nothing is found. */
    private static final int MIN_PAIRS = 3;

    private static final String REGRESSION =
            "A cell is worse than the base by more than experiment.maxRegression allows.";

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
    record Profiles(List<Flame> steps, List<Flame> differences, List<String> unavailable) {}

    /** One flame graph. */
    record Flame(String title, String file, long samples) {}

    public static ExperimentReport of(
            String id, Experiment experiment, List<StepResult> results, @Nullable Profiles profiles) {
        Plan plan = experiment.plan();
        boolean failed = results.stream()
                .anyMatch(result ->
                        plan instanceof RateSearch ? !RateSearch.isEvidence(result) : result.measured() == null);
        State state = plan.next(results).isPresent() ? State.STOPPED : failed ? State.FAILED : State.FINISHED;
        List<StepView> steps = IntStream.range(0, results.size())
                .mapToObj(index -> StepView.of(index + 1, results.get(index)))
                .toList();
        List<String> warnings = new ArrayList<>();
        Sweep sweep = null;
        Comparison comparison = null;
        SustainableRate search = null;
        TuningResult tuning = null;
        List<String> failures = new ArrayList<>();
        String conclusion;
        if (plan instanceof Tuning tuner) {
            Tuning.Progress progress = tuner.progress(results);
            tuning = TuningResult.of(progress, tuner.server);
            conclusion = TuningText.conclusion(tuning, progress);
            warnings.addAll(TuningText.warnings(tuner, progress));
            if (progress.leavesFault()) {
                failures.add("The load is not kept up as it is, and no cure is proved.");
            }
        } else if (plan instanceof RateSearch searching) {
            search = SustainableRate.of(results);
            conclusion = search.conclusion();
            warnings.addAll(search.warnings(searching, results));
        } else if (experiment.kind() == ExperimentKind.SWEEP) {
            sweep = Sweep.of(((Rounds) plan).variants(), results);
            conclusion = sweep.conclusion();
        } else if (experiment.kind() == ExperimentKind.MATRIX) {
            comparison = compare(((Rounds) plan).variants(), results, experiment.comparing(), warnings);
            conclusion = comparison == null
                    ? "Fewer than two cells have a result, so there is nothing to compare."
                    : comparison.conclusion();
        } else {
            conclusion = RepeatTrend.conclusion(results);
        }
        results.stream()
                .flatMap(result -> Stream.ofNullable(result.measured()))
                .flatMap(measured -> measured.summary().failedActions().stream())
                .distinct()
                .forEach(mishap -> warnings.add("The schedule was not kept. " + mishap));
        List<String> limited = steps.stream()
                .filter(StepView::driverLimited)
                .map(StepView::label)
                .distinct()
                .toList();
        if (!limited.isEmpty()) {
            warnings.add(
                    "pgsoak itself was the limit in " + Format.list(limited)
                            + ", so the server may do more than is shown. Run it on a machine of its own, or give it more cores.");
        }
        FailedChecks checks = new FailedChecks(experiment.kind(), steps);
        checks.warning().ifPresent(warnings::add);
        failures.addAll(checks.failures());
        if (comparison != null && comparison.regression()) {
            failures.add(REGRESSION);
        }
        if (search != null && search.sustainableTps() == null && state == State.FINISHED) {
            failures.add("No rate that was tried held.");
        }
        return new ExperimentReport(
                id,
                experiment.kind(),
                state,
                conclusion,
                failures,
                warnings,
                steps,
                comparison != null
                        ? comparison.setup()
                        : Setup.of(results.stream()
                                .flatMap(result -> Stream.ofNullable(result.measured()))
                                .map(StepResult.Measured::contender)
                                .toList()),
                sweep,
                comparison,
                search,
                null,
                tuning,
                profiles);
    }

    /** Takes why it has failed; null if it has not. */
    static ExperimentReport ofSlices(
            String id, Slices plan, List<SliceRound> rounds, CompareOptions options, @Nullable String error) {
        SlicesResult slices = plan.result(rounds);
        Comparison comparison = plan.compare(rounds, options).orElse(null);
        List<String> failures = new ArrayList<>(Stream.ofNullable(error).toList());
        if (comparison != null && comparison.regression()) {
            failures.add(REGRESSION);
        }
        return new ExperimentReport(
                id,
                ExperimentKind.MATRIX,
                error != null ? State.FAILED : slices.ended() == null ? State.STOPPED : State.FINISHED,
                comparison == null
                        ? "Fewer than two rounds were done, so there is nothing to compare."
                        : comparison.conclusion(),
                failures,
                plan.warnings(rounds),
                List.of(),
                comparison == null ? List.of() : comparison.setup(),
                null,
                comparison,
                null,
                slices,
                null,
                null);
    }

    public boolean hasBadAnswer() {
        return !failures.isEmpty();
    }

    private static @Nullable Comparison compare(
            List<Variant> cells, List<StepResult> results, CompareOptions options, List<String> warnings) {
        List<Side> sides = new ArrayList<>();
        boolean whole =
                results.size() % cells.size() == 0 && results.stream().allMatch(result -> result.measured() != null);
        for (Variant cell : cells) {
            List<ComparedRun> runs = StepResult.ofVariant(cell, results).stream()
                    .map(StepResult.Measured::contender)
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
        return Comparer.compare(
                sides,
                options.with(
                        whole && results.size() >= MIN_PAIRS * cells.size()
                                ? ComparisonMethod.PAIRED_RUNS
                                : ComparisonMethod.SEPARATE_RUNS));
    }
}
