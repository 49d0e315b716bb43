package io.pgsoak.experiment;

import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SettingChange;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a tuning has found.
 *
 * @param proved whether the load is kept up with the changes, of which there may be none
 * @param before the run of the load as it is
 * @param after the last run with all the changes; the same as {@code before} if none is needed
 * @param findings what gave way before, or was projected to
 * @param remaining the same with the changes
 * @param unsettled the checks of the last run that are unknown
 * @param figures the evidence and the costs; empty if no change was tried
 */
public record TuningResult(
        boolean proved,
        Outcome outcome,
        @Nullable String before,
        @Nullable String after,
        List<SettingChange> changes,
        List<Finding> findings,
        List<Finding> remaining,
        List<Check> unsettled,
        List<Figure> figures) {

    /** How it has ended. */
    public enum Outcome implements Labelled {
        PROVED,
        NOT_NEEDED,
        /** A check stays unknown, or a change could not be tried. */
        INCONCLUSIVE,
        NO_CURE,
        UNFINISHED
    }

    /**
     * Something that gives way.
     *
     * @param what an alert's name, or a check's
     * @param projected whether it has yet to happen
     */
    record Finding(String what, String subject, Cause cause, boolean projected, String evidence, String advice) {
        String describe() {
            return (projected ? "" : headline() + ": ") + evidence;
        }

        /** A failure that only a projection knows may have no alert's name. */
        String headline() {
            return Stream.of(AlertName.values())
                    .filter(name -> name.label().equals(what))
                    .findFirst()
                    .map(name -> name.headline(subject, cause))
                    .orElse(what.replace('_', ' ') + " on " + Format.oneLine(subject));
        }
    }

    /** One figure before the changes and with them; null where it is not known. */
    record Figure(
            TuningFigure name,
            @Nullable Double before,
            @Nullable Double after) {}

    static TuningResult of(Tuning.Progress progress, TunedServer server) {
        Optional<TuningTrial> before = Optional.ofNullable(progress.before);
        Optional<TuningTrial> after = Optional.ofNullable(progress.after);
        Optional<TuningTrial> last = progress.last();
        List<Finding> remaining =
                last.map(TuningFindings::new).map(TuningFindings::all).orElse(List.of());
        Outcome outcome = progress.outcome;
        return new TuningResult(
                outcome == Outcome.PROVED || (outcome == Outcome.NOT_NEEDED && remaining.isEmpty()),
                outcome,
                before.map(trial -> trial.summary.id()).orElse(null),
                (outcome == Outcome.NOT_NEEDED ? before : after)
                        .map(trial -> trial.summary.id())
                        .orElse(null),
                progress.changes.stream().map(server::onTarget).toList(),
                before.map(TuningFindings::new).map(TuningFindings::all).orElse(List.of()),
                remaining,
                last.map(TuningTrial::unsettled).orElse(List.of()),
                after.stream()
                        .flatMap(trial -> Stream.of(TuningFigure.values())
                                .map(figure -> new Figure(figure, figure.of(before.orElseThrow()), figure.of(trial))))
                        .toList());
    }
}
