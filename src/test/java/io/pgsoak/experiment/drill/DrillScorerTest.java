package io.pgsoak.experiment.drill;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Severity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DrillScorerTest {
    private static final Duration WINDOW = Duration.ofSeconds(20);
    private static final Duration MAX_SLEEP = Duration.ofSeconds(2);
    private static final Expectation HELD = Expectation.of(
                    Cause.OPEN_TRANSACTION, AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND)
            .leadingTo(Cause.BLOAT);

    private DrillScorer scorer = new DrillScorer(HELD, WINDOW);

    private static Duration at(int second) {
        return Duration.ofSeconds(second);
    }

    private Alert tell(int second, AlertChange.Kind kind, Alert alert) {
        scorer.heard(at(second), new AlertChange(kind, Instant.ofEpochSecond(second), alert));
        return alert;
    }

    private Alert fire(int second, AlertName name, Severity severity, Cause cause) {
        return tell(
                second,
                AlertChange.Kind.FIRED,
                Alert.fired(name, "t", new Diagnosis(severity, cause, "seen", "do"), Instant.ofEpochSecond(second)));
    }

    private Alert name(int second) {
        return fire(second, AlertName.HORIZON_HELD, Severity.PROBLEM, Cause.OPEN_TRANSACTION);
    }

    private void resolve(int second, Alert alert) {
        tell(second, AlertChange.Kind.RESOLVED, alert.resolved(Instant.ofEpochSecond(second)));
    }

    @Test
    void aFaultThatIsNamedIsHeldBrieflyAndWatchedForAWindowAfterItResolves() {
        scorer.injected(at(30), MAX_SLEEP);
        Alert root = name(55);
        Alert follower = tell(
                57,
                AlertChange.Kind.UPDATED,
                fire(56, AlertName.BLOAT_GROWING, Severity.PROBLEM, Cause.BLOAT).under(root.id()));
        assertThat(scorer.mayLift(at(59))).isFalse();
        assertThat(scorer.mayLift(at(60))).isTrue();
        scorer.lifted(at(60), MAX_SLEEP);
        resolve(70, root);
        tell(70, AlertChange.Kind.UPDATED, follower.under(null));
        assertThat(scorer.isOver(at(91))).isFalse();
        resolve(92, follower.under(null));

        assertThat(scorer.isOver(at(111))).isFalse();
        assertThat(scorer.isOver(at(112))).isTrue();
        Score score = scorer.score();
        assertThat(score.failures()).isEmpty();
        assertThat(score.passed()).isTrue();
        assertThat(score.namedAfterSeconds()).isEqualTo(25);
        assertThat(score.resolvedAfterSeconds()).isEqualTo(32);
        assertThat(score.findings()).isEqualTo(1);
        assertThat(score.alerts()).hasSize(2);
    }

    @ParameterizedTest
    @CsvSource({"VACUUM_BEHIND, 2, 66", "VACUUM_BEHIND, 3600, 240", "THROUGHPUT_STALL, 60, 60"})
    void vacuumAlertsAlsoGetThreeNapsOfAtMostAMinute(AlertName name, int naptime, int allowed) {
        scorer = new DrillScorer(Expectation.of(Cause.LOCK_CONFLICT, name), WINDOW);
        scorer.injected(at(30), at(naptime));
        assertThat(scorer.mayLift(at(29 + allowed))).isFalse();
        assertThat(scorer.mayLift(at(30 + allowed))).isTrue();
        scorer.lifted(at(30 + allowed), MAX_SLEEP);

        assertThat(scorer.isOver(at(30 + allowed)))
                .as("with no alert there is nothing to wait for")
                .isTrue();
        assertThat(scorer.score().allowedSeconds()).isEqualTo(allowed);
        assertThat(scorer.score().passed()).isFalse();
        assertThat(scorer.score().resolvedAfterSeconds()).isNull();
    }

    @Test
    void aLateAlertDoesNotCount() {
        scorer.injected(at(30), MAX_SLEEP);
        scorer.lifted(at(96), MAX_SLEEP);
        resolve(100, name(97));

        assertThat(scorer.score().namedAfterSeconds()).isNull();
        assertThat(scorer.score().failures()).containsExactly("not named within 1m6s");
    }

    @Test
    void anUnknownCauseIsNeitherRightNorWrongUntilItChanges() {
        scorer.injected(at(30), MAX_SLEEP);
        Alert vague = fire(40, AlertName.VACUUM_BEHIND, Severity.PROBLEM, Cause.UNKNOWN);
        assertThat(scorer.mayLift(at(49))).isFalse();
        Alert exact = tell(
                50,
                AlertChange.Kind.CHANGED,
                vague.with(new Diagnosis(Severity.PROBLEM, Cause.OPEN_TRANSACTION, "seen", "do")));
        scorer.lifted(at(55), MAX_SLEEP);
        resolve(60, exact);

        assertThat(scorer.score().namedAfterSeconds()).isEqualTo(20);
        assertThat(scorer.score().passed()).isTrue();
    }

    @Test
    void anEarlyProblemAndAnotherCauseAreWrongButAnUnrelatedNoticeIsOnlyCounted() {
        resolve(20, name(10));
        scorer.injected(at(30), MAX_SLEEP);
        fire(35, AlertName.THROUGHPUT_VARIANCE, Severity.NOTICE, Cause.HOST_CPU);
        Alert misled = fire(40, AlertName.VACUUM_BEHIND, Severity.PROBLEM, Cause.COST_THROTTLED);
        Alert right = name(50);
        scorer.lifted(at(55), MAX_SLEEP);
        resolve(60, misled);
        resolve(60, right);

        Score score = scorer.score();
        assertThat(score.namedAfterSeconds()).isEqualTo(20);
        assertThat(score.notices()).isEqualTo(1);
        assertThat(score.failures())
                .containsExactly(
                        "horizon_held on t (open_transaction) fired while all was well",
                        "vacuum_behind on t (cost_throttled) has the wrong cause");
    }

    @Test
    void anAlertMustLastAsLongAsItsFault() {
        scorer.injected(at(30), MAX_SLEEP);
        resolve(53, name(50));
        scorer.lifted(at(55), MAX_SLEEP);

        assertThat(scorer.score().resolvedAfterSeconds()).isNull();
        assertThat(scorer.score().failures()).containsExactly("its alerts resolved while the fault lasted");
    }

    @Test
    void anAlertThatComesBackHasFlapped() {
        scorer.injected(at(30), MAX_SLEEP);
        Alert first = name(50);
        scorer.lifted(at(55), MAX_SLEEP);
        resolve(60, first);
        resolve(75, name(70));

        assertThat(scorer.score().flapped()).isTrue();
        assertThat(scorer.score().failures()).containsExactly("horizon_held on t fired more than once");
    }

    @Test
    void anAlertThatStaysEndsTheDrillAfterFourWindows() {
        scorer.injected(at(30), MAX_SLEEP);
        name(50);
        scorer.lifted(at(55), MAX_SLEEP);

        assertThat(scorer.isOver(at(140))).isFalse();
        assertThat(scorer.isOver(at(141))).isTrue();
        assertThat(scorer.score().resolvedAfterSeconds()).isNull();
        assertThat(scorer.score().failures()).containsExactly("horizon_held on t did not resolve within 1m26s");
    }

    @Test
    void aControlLastsSixWindowsAndFailsOnlyByAProblem() {
        scorer = new DrillScorer(null, WINDOW);
        scorer.injected(at(30), MAX_SLEEP);
        Alert notice = fire(50, AlertName.THROUGHPUT_STALL, Severity.NOTICE, Cause.UNKNOWN);
        assertThat(scorer.mayLift(at(119))).isFalse();
        assertThat(scorer.mayLift(at(120))).isTrue();
        scorer.lifted(at(120), MAX_SLEEP);
        assertThat(scorer.isOver(at(120))).isTrue();
        assertThat(scorer.score().passed()).isTrue();
        assertThat(scorer.score().notices()).isEqualTo(1);

        tell(120, AlertChange.Kind.CHANGED, notice.with(new Diagnosis(Severity.PROBLEM, Cause.UNKNOWN, "seen", "do")));
        assertThat(scorer.score().passed()).isFalse();
        assertThat(scorer.score().notices()).isZero();
    }

    @Test
    void theScorecardHasARowForEachDrillAndAFigureForEachSeed() {
        scorer.injected(at(30), MAX_SLEEP);
        scorer.lifted(at(55), MAX_SLEEP);
        Score missed = scorer.score();
        resolve(62, name(50));
        Scorecard card = Scorecard.of(
                "18.1",
                2,
                6,
                WINDOW,
                at(300),
                List.of(
                        new DrillResult("held", "tpcc", 1, HELD, "a", scorer.score(), null),
                        new DrillResult("held", "tpcc", 2, HELD, "b", missed, null),
                        new DrillResult("calm", "tpcc", 1, null, "c", null, "No space.")));

        assertThat(card.passed()).isFalse();
        assertThat(ScorecardText.markdown(card))
                .contains(
                        "| `held` | tpcc | `open_transaction` | 1 of 2 | 20, - | 1, 0 | 7, - | 0, 0 |\n",
                        "| `calm` | tpcc | 0 of 1 | - | - |\n",
                        "- held (tpcc, seed 2): Failed: not named within 1m6s.\n",
                        "- calm (tpcc, seed 1): Not run. No space.\n",
                        "Faults: 1 of 2 named in time (50%)",
                        "1 drill could not be run.");
    }
}
