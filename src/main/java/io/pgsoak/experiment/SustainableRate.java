package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.CapturedRate;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.diagnosis.verdict.VerdictIssue;
import io.pgsoak.model.Format;
import io.pgsoak.report.Summary;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a search found.
 *
 * @param peakTps flat out, over a short run
 * @param sustainableTps the highest rate that held; null if none did
 * @param sustainableMultiple that as a multiple of the captured rate; null unless there is one
 * @param brokeAtTps the lowest that did not; null if all did
 * @param gaveWay at that rate
 */
record SustainableRate(
        @Nullable Double peakTps,
        @Nullable Double sustainableTps,
        @Nullable Double sustainableMultiple,
        @Nullable Double brokeAtTps,
        @Nullable VerdictIssue gaveWay,
        List<Attempt> trials) {

    /**
     * One trial.
     *
     * @param gaveWay null if it held
     */
    record Attempt(
            double rateTps,
            String run,
            @Nullable Double p99Millis,
            @Nullable Long bloatGrowthBytes,
            @Nullable VerdictIssue gaveWay) {}

    static SustainableRate of(List<StepResult> results) {
        RateSearch.Bracket bracket = RateSearch.bracket(results);
        StepResult held = bracket.held();
        StepResult broke = bracket.broke();
        Double captured =
                held == null ? null : held.step().config().capturedRate().tps();
        return new SustainableRate(
                bracket.peakTps(),
                held == null ? null : RateSearch.rateOf(held),
                held == null || captured == null ? null : RateSearch.rateOf(held) / captured,
                broke == null ? null : RateSearch.rateOf(broke),
                broke == null ? null : requireNonNull(broke.measured()).weakness(),
                results.stream()
                        .skip(1)
                        .filter(RateSearch::isEvidence)
                        .map(SustainableRate::attempt)
                        .toList());
    }

    String conclusion() {
        if (peakTps == null || trials.isEmpty()) {
            return "The search has made no trial.";
        }
        String peak = "the peak of " + Format.number(peakTps) + " tps";
        String found = sustainableTps == null
                ? "No rate that was tried holds, beside " + peak + "."
                : "The sustainable rate is " + Format.number(sustainableTps) + " tps, which is "
                        + Format.percent(sustainableTps / peakTps) + " of " + peak + ".";
        return (sustainableMultiple == null
                        ? ""
                        : "This keeps up to " + CapturedRate.describeMultiple(sustainableMultiple) + ". ")
                + found
                + (brokeAtTps == null || gaveWay == null
                        ? " Nothing gave way in any trial."
                        : " At " + Format.number(brokeAtTps) + " tps, "
                                + gaveWay.part().phrase() + ". " + gaveWay.evidence());
    }

    List<String> warnings(RateSearch search, List<StepResult> results) {
        StepResult held = RateSearch.bracket(results).held();
        if (held == null || sustainableTps == null) {
            return List.of();
        }
        List<String> warnings = new ArrayList<>();
        double above = requireNonNullElse(brokeAtTps, requireNonNull(peakTps));
        if (above > sustainableTps * (1 + search.precision())) {
            warnings.add("The search ended before it was precise: the limit lies somewhere from "
                    + Format.number(sustainableTps) + " to " + Format.number(above) + " tps.");
        }
        Summary run = requireNonNull(held.measured()).summary();
        if (run.verdict() != Verdict.Answer.SUSTAINABLE) {
            warnings.add("Trials of " + Format.seconds(run.seconds())
                    + " are too short for a verdict, and miss what builds up slowly. Confirm the rate with a soak of "
                    + Format.seconds(requireNonNullElse(run.secondsNeeded(), 0L).doubleValue()) + " or more.");
        }
        Summary.Checkpoints checkpoints = run.checkpoints();
        if (requireNonNullElse(checkpoints.timed(), 0L) + requireNonNullElse(checkpoints.requested(), 0L) < 2) {
            warnings.add(
                    "The trial at that rate saw fewer than two checkpoints. After each, vacuum pays more for the pages that it changes, so the rate may be too high.");
        }
        return warnings;
    }

    private static Attempt attempt(StepResult result) {
        StepResult.Measured measured = requireNonNull(result.measured());
        Summary run = measured.summary();
        return new Attempt(
                RateSearch.rateOf(result),
                run.id(),
                run.latencyMillis().p99(),
                run.space().bloatGrowthBytes(),
                measured.weakness());
    }
}
