package io.pgsoak.experiment;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;

/** What an experiment's runs have against them, in sentences. */
final class FailedChecks {
    private final ExperimentKind kind;
    private final List<StepView> runs;

    FailedChecks(ExperimentKind kind, List<StepView> steps) {
        this.kind = kind;
        this.runs = steps.stream().filter(step -> step.run() != null).toList();
    }

    /** What makes the answer a bad one. The trials of a search and of a tuning are meant to go beyond what holds. */
    List<String> failures() {
        List<String> failures = new ArrayList<>();
        share(step -> Objects.equals(step.consistent(), false))
                .ifPresent(which -> failures.add("The data was inconsistent after " + which + "."));
        if (kind == ExperimentKind.SEARCH || kind == ExperimentKind.TUNE) {
            return failures;
        }
        runs.stream()
                .filter(FailedChecks::brokeLimits)
                .findFirst()
                .ifPresent(first -> failures.add("A limit was broken in "
                        + share(FailedChecks::brokeLimits).orElseThrow() + ". Step " + first.number() + ": "
                        + String.join(" ", first.brokenLimits())));
        share(FailedChecks::mostlyFailed)
                .ifPresent(which -> failures.add("Most transactions failed in " + which + "."));
        if (!unsustainableIsResult()) {
            unsustainable().ifPresent(failures::add);
        }
        return failures;
    }

    /** What is only a result. */
    Optional<String> warning() {
        return unsustainableIsResult() ? unsustainable() : Optional.empty();
    }

    /** A sweep or a matrix asks which of its variants hold, so it is enough that one may. */
    private boolean unsustainableIsResult() {
        return (kind == ExperimentKind.SWEEP || kind == ExperimentKind.MATRIX)
                && !runs.stream().allMatch(FailedChecks::isUnsustainable);
    }

    /** Leaves out the runs that another sentence accounts for. */
    private Optional<String> unsustainable() {
        return share(step -> isUnsustainable(step)
                        && !brokeLimits(step)
                        && !mostlyFailed(step)
                        && !Objects.equals(step.consistent(), false))
                .map(which -> "The verdict is unsustainable in " + which + ".");
    }

    private static boolean isUnsustainable(StepView step) {
        return step.verdict() == Verdict.Answer.UNSUSTAINABLE;
    }

    private static boolean brokeLimits(StepView step) {
        return !step.brokenLimits().isEmpty();
    }

    /** Such a run's figures do not measure the load that was asked for. */
    private static boolean mostlyFailed(StepView step) {
        return requireNonNullElse(step.errors(), 0L) > requireNonNullElse(step.transactions(), 0L);
    }

    /** As in "2 of 4 runs (steps 1 and 3)"; empty if no run passes the test. */
    private Optional<String> share(Predicate<StepView> test) {
        List<String> numbers = runs.stream()
                .filter(test)
                .map(step -> Integer.toString(step.number()))
                .toList();
        if (numbers.isEmpty()) {
            return Optional.empty();
        }
        if (numbers.size() == runs.size()) {
            return Optional.of(runs.size() == 1 ? "the run" : "all " + Format.count(runs.size(), "run"));
        }
        return Optional.of(numbers.size() + " of " + Format.count(runs.size(), "run") + " ("
                + (numbers.size() == 1 ? "step " : "steps ") + Format.list(numbers) + ")");
    }
}
