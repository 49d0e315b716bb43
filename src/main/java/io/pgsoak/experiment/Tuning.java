package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.pgsoak.diagnosis.projection.Projector;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Format;
import io.pgsoak.model.SettingChange;
import io.pgsoak.report.Projections;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs the load as it is, tries changes until it is kept up, drops those that were not needed, and confirms the rest. */
final class Tuning implements Plan {
    /** No trial is longer than so many times the duration. */
    private static final int LONGEST = 4;

    final TunedServer server;
    private final int maxTrials;
    private final Duration length;

    /** By run, as each was read. */
    private final Map<String, TuningTrial> trials = new HashMap<>();

    Tuning(TunedServer server, int maxTrials) {
        this.server = server;
        this.maxTrials = maxTrials;
        length = requireNonNull(server.base.config().load().duration());
    }

    @Override
    public Optional<PlannedRun> next(List<StepResult> results) {
        return Optional.ofNullable(progress(results).next);
    }

    @Override
    public List<PlannedRun> outline() {
        return Collections.nCopies(maxTrials + 2, server.trial("as it is", List.of(), length, false));
    }

    String describeLength() {
        return "a run of the load as it is, up to " + Format.count(maxTrials, "trial") + " and a confirmation, of "
                + Format.duration(length) + " each";
    }

    Progress progress(List<StepResult> results) {
        Progress progress = new Progress(results.iterator());
        progress.outcome = progress.follow();
        return progress;
    }

    /** How far the results so far lead. */
    final class Progress {
        final List<SettingChange> changes = new ArrayList<>();
        TuningResult.Outcome outcome = TuningResult.Outcome.UNFINISHED;

        @Nullable
        TuningTrial before;

        /** The last run with all of the changes. */
        @Nullable
        TuningTrial after;

        /** Why the next change could not be tried. */
        @Nullable
        String refusal;

        private final Iterator<StepResult> results;
        private @Nullable PlannedRun next;
        private Duration seconds = length;
        private List<String> doubted = List.of();
        private int tried;

        private Progress(Iterator<StepResult> results) {
            this.results = results;
        }

        /** The last that has ended; empty before the first. */
        Optional<TuningTrial> last() {
            return Optional.ofNullable(after == null ? before : after);
        }

        /** Whether it has ended with a load that is known not to be kept up. */
        boolean leavesFault() {
            return before != null
                    && before.fails()
                    && (outcome == TuningResult.Outcome.NO_CURE || outcome == TuningResult.Outcome.INCONCLUSIVE);
        }

        private TuningResult.Outcome follow() {
            before = run("as it is", changes, false);
            if (before == null) {
                return TuningResult.Outcome.UNFINISHED;
            }
            if (before.holds()) {
                return TuningResult.Outcome.NOT_NEEDED;
            }
            for (TuningTrial last = before; last != null; ) {
                if (!prepareNext(last)) {
                    return last.fails() && refusal == null
                            ? TuningResult.Outcome.NO_CURE
                            : TuningResult.Outcome.INCONCLUSIVE;
                }
                last = run("trial " + ++tried, changes, false);
                if (last != null && last.holds()) {
                    last = dropUnneeded(last) ? run("confirmation of trial " + tried, changes, true) : null;
                    if (last != null && last.holds()) {
                        after = last;
                        return TuningResult.Outcome.PROVED;
                    }
                }
                after = last == null ? after : last;
            }
            return TuningResult.Outcome.UNFINISHED;
        }

        /** Returns false if there is nothing more to try. */
        private boolean prepareNext(TuningTrial last) {
            if (last.isBeyondSettings() || tried >= maxTrials) {
                return false;
            }
            List<SettingChange> cures = last.cures();
            if (!cures.isEmpty()) {
                refusal = cures.stream()
                        .flatMap(cure -> server
                                .refusal(cure)
                                .map(why -> "The change of " + cure.describe()
                                        + " cannot be tried on this server, since " + why + ".")
                                .stream())
                        .findFirst()
                        .orElse(null);
                if (refusal == null) {
                    cures.forEach(cure -> cure.addTo(changes));
                }
                return refusal == null;
            }
            if (changes.isEmpty() || last.lacksData()) {
                return false;
            }
            List<String> earlier = doubted;
            doubted = last.unsettled().stream().map(Check::name).toList();
            // Tables take some vacuums to level off.
            if (seconds.equals(length)) {
                seconds = Comparators.max(length.multipliedBy(2), last.timeNeeded());
                return seconds.compareTo(length.multipliedBy(LONGEST)) <= 0;
            }
            // The host may have disturbed one run. A doubt that comes twice in a row is not down to that.
            return !last.fails() && Collections.disjoint(earlier, doubted);
        }

        /** The last change is needed, as is one without which the projection gives way. Returns false while a run is missing. */
        private boolean dropUnneeded(TuningTrial held) {
            TuningTrial best = held;
            for (SettingChange change : List.copyOf(changes)) {
                if (changes.size() > 1 && !best.needs(change)) {
                    List<SettingChange> others = changes.stream()
                            .filter(other -> !other.equals(change))
                            .toList();
                    TuningTrial without = run("trial " + tried + " without " + change.subject(), others, false);
                    if (without == null) {
                        return false;
                    }
                    if (without.holds()) {
                        changes.remove(change);
                        best = without;
                    }
                }
            }
            return true;
        }

        /** Null if that run has failed, or is the next to be done. */
        private @Nullable TuningTrial run(String label, List<SettingChange> with, boolean newSeed) {
            if (!results.hasNext()) {
                next = server.trial(label, with, seconds, newSeed);
                return null;
            }
            StepResult.Measured measured = results.next().measured();
            return measured == null ? null : trials.get(measured.summary().id());
        }
    }

    @Override
    public StepResult read(PlannedRun step, RunHistory history) {
        StepResult result = StepResult.of(step, history);
        StepResult.Measured measured = result.measured();
        if (measured == null) {
            return result;
        }
        Summary summary = measured.summary();
        if (!summary.failedActions().isEmpty()) {
            return StepResult.failed(step, String.join(" ", summary.failedActions()));
        }
        Optional<Projector> projector = Projections.projector(history).filter(unused -> RateSearch.isEvidence(result));
        if (projector.isEmpty()) {
            return StepResult.failed(
                    step, "Run " + summary.id() + " was stopped before it could show whether the load is kept up.");
        }
        trials.put(
                summary.id(),
                new TuningTrial(summary, projector.get(), Verdict.doubts(Summarizer.evidence(history)), server));
        return result;
    }
}
