package io.pgsoak.experiment;

import io.pgsoak.diagnosis.detect.SettingAdvice;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.model.Format;
import io.pgsoak.model.SettingChange;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A tuning's result in sentences. */
final class TuningText {
    private TuningText() {}

    static String conclusion(TuningResult result, Tuning.Progress progress) {
        String changes = Format.list(
                result.changes().stream().map(SettingChange::describe).toList());
        return switch (result.outcome()) {
            case PROVED ->
                "Proved: change " + changes
                        + (result.changes().stream().anyMatch(SettingChange::restart) ? ", and restart the server" : "")
                        + ". With that every check but the run's length is ok, also on a new seed, and vacuum keeps up for 30 days by projection. "
                        + costs(result);
            case NOT_NEEDED ->
                "No change is needed: every check but the run's length is ok, and vacuum keeps up for 30 days by projection."
                        + (result.remaining().isEmpty()
                                ? ""
                                : " But something else gives way by then, which no setting can help.");
            case NO_CURE ->
                result.changes().isEmpty()
                        ? "No setting of vacuum, checkpoints or WAL can help, short of giving up durability. "
                                + first(result)
                        : "No cure was found. The load is still not kept up after changing " + changes + ". "
                                + first(result);
            case INCONCLUSIVE ->
                progress.refusal != null
                        ? progress.refusal
                                + " Without --disturb-my-server it is tried on a private server with this one's settings."
                        : (result.changes().isEmpty()
                                        ? "No setting is found at fault, but the load is not shown to be kept up: "
                                        : "Nothing fails after changing " + changes + ", but that is not proved: ")
                                + Format.list(result.unsettled().stream()
                                        .map(Check::name)
                                        .toList())
                                + (result.unsettled().size() == 1 ? " is" : " are")
                                + " unknown."
                                + progress.last().map(TuningText::toSettle).orElse("");
            case UNFINISHED -> "It has not come to its end. The same command goes on from here.";
        };
    }

    /** What bears on how far the result can be trusted. */
    static List<String> warnings(Tuning tuning, Tuning.Progress progress) {
        List<String> warnings = new ArrayList<>();
        progress.changes.stream()
                .filter(change -> change.table() == null)
                .flatMap(change -> SettingAdvice.withoutSql(tuning.server.conditions.access(), change).stream())
                .forEach(byHand -> warnings.add("SQL cannot make this change. " + byHand));
        progress.last().ifPresent(last -> warnings.addAll(new TuningFindings(last).remarks()));
        Map<String, String> intervals = tuning.server.conditions.intervals();
        if (!intervals.isEmpty()) {
            warnings.add(
                    "Trials this short have a shorter " + Format.list(List.copyOf(new TreeSet<>(intervals.keySet())))
                            + " than PostgreSQL's defaults, which the sizing and the projection go by. From --duration 10m the trials have those too.");
        }
        Stream.ofNullable(progress.before)
                .flatMap(trial -> trial.summary.checks().stream())
                .filter(check -> check.name().equals("fidelity") && check.status() != Check.Status.OK)
                .forEach(check -> warnings.add(
                        "The result is for the twin, and may not hold for its source. " + check.evidence()));
        return warnings;
    }

    /** The evidence, as paragraphs with their leads. */
    static List<String> evidence(TuningResult result) {
        List<String> paragraphs = new ArrayList<>();
        boolean tried = !result.figures().isEmpty();
        if (tried) {
            result.findings().forEach(finding -> paragraphs.add("Before: " + finding.describe()));
        }
        result.remaining().forEach(finding -> {
            paragraphs.add((tried ? "After: " : "Found: ") + finding.describe());
            if (!finding.advice().isEmpty()) {
                paragraphs.add("What would help: " + finding.advice());
            }
        });
        if (result.outcome() == TuningResult.Outcome.INCONCLUSIVE) {
            result.unsettled().forEach(check -> paragraphs.add("Unknown: " + check.name() + ": " + check.evidence()));
        }
        return paragraphs;
    }

    private static String toSettle(TuningTrial last) {
        if (last.lacksData()) {
            return " No longer run would change that.";
        }
        return last.timeNeeded().isZero()
                ? " Try again on a quieter host."
                : " A --duration of " + Format.duration(last.timeNeeded()) + " should settle it.";
    }

    private static String first(TuningResult result) {
        return result.remaining().stream()
                .findFirst()
                .map(finding -> "What stands in the way: " + finding.headline() + ".")
                .orElse("");
    }

    private static String costs(TuningResult result) {
        return result.figures().stream()
                .filter(figure -> EnumSet.of(TuningFigure.P99_MILLIS, TuningFigure.WAL_BYTES, TuningFigure.BUFFERS)
                        .contains(figure.name()))
                .filter(figure -> figure.before() != null && figure.after() != null)
                .map(figure ->
                        figure.name().title + " went from " + figure.name().words(figure.before()) + " to "
                                + figure.name().words(figure.after()) + ".")
                .collect(Collectors.joining(" "));
    }
}
