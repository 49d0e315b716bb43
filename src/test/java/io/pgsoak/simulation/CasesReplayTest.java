package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.testing.Cases;
import java.io.IOException;
import java.util.List;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real half-hour runs of loads that are not TPC-C, played through the detectors with default settings. */
class CasesReplayTest {
    private static Playback play(String name, String duration, int rate) throws IOException {
        Playback run = new Playback(
                        name, RecordedRun.AS_IT_WAS, true, "workload.duration=" + duration, "workload.rate=" + rate)
                .toTheEnd();
        assertThat(run.verdict().answer()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
        return run;
    }

    private static List<Tuple> findings(Playback run) {
        return run.alerts().stream()
                .filter(alert -> alert.isUnresolvedProblem() && alert.root() == null)
                .map(alert -> tuple(
                        alert.name().label(),
                        alert.subject(),
                        alert.diagnosis().cause().label()))
                .toList();
    }

    @Test
    void latencyThatClimbsAndARareScriptThatFailsAreTwoProblems() throws IOException {
        assertThat(findings(play("latency-climbs", "30m", 20)))
                .containsExactlyInAnyOrder(
                        tuple("latency_rising", "slow", "unknown"), tuple("errors_rising", "checkout", "unknown"));
    }

    @Test
    void stallsThatComeBackStandThoughTheLastHasResolved() throws IOException {
        Playback run = play("stalls-come-back", "30m", 20);
        assertThat(findings(run)).isEmpty();
        Check availability = Cases.check(run.verdict().checks(), "availability");
        assertThat(availability.status()).isEqualTo(Check.Status.FAILING);
        assertThat(availability.evidence()).contains("(waits for a lock): 4 times", "22% of the run");
    }

    @ParameterizedTest
    @CsvSource({
        "gin-index-growth,           35m, 25, bloat_growing, pgsoak.tasks_tags_gin, unknown",
        "sparse-index-bloat,         35m, 25, bloat_growing, pgsoak.ev_k,           unknown",
        "catalog-bloat,              31m, 6,  horizon_held,  session,               open_transaction",
        "toast-not-vacuumed,         31m, 4,  vacuum_behind, pgsoak.docs (TOAST),   autovacuum_disabled",
        "stats-reset-starves-vacuum, 31m, 4,  vacuum_behind, pgsoak.acct,           statistics_reset"
    })
    void growthIsOneFindingWithItsCause(
            String name, String duration, int rate, String alert, String subject, String cause) throws IOException {
        Playback run = play(name, duration, rate);
        // These loads may get slower too, as their relations grow.
        assertThat(findings(run))
                .filteredOn(finding -> !finding.toList().contains("latency_rising"))
                .containsExactly(tuple(alert, subject, cause));
        assertThat(Cases.check(run.verdict().checks(), "growth").status()).isNotEqualTo(Check.Status.OK);
    }
}
