package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.WatchedTables;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A simulated table on a server with stock settings, whose vacuum threshold is 20,000 dead rows. */
class VacuumAndVerdictTest {
    private static final String TABLE = "pgsoak.stock";

    @TempDir
    Path directory;

    private static Simulation.Server server(IntToDoubleFunction dead, IntUnaryOperator vacuums, int checkpointSeconds) {
        Simulation.Server readings = second -> List.of(
                new Reading(Metric.DEAD_ROWS.of(TABLE), dead.applyAsDouble(second)),
                new Reading(Metric.AUTOVACUUMS.of(TABLE), vacuums.applyAsInt(second)),
                new Reading(Metric.DATABASE_SIZE_BYTES.of(), 1e9),
                new Reading(Metric.VACUUM_TRIGGER_ROWS.of(TABLE), 20_000),
                new Reading(Metric.AUTOVACUUM_NAPTIME_SECONDS.of(), 60),
                new Reading(Metric.CHECKPOINT_TIMEOUT_SECONDS.of(), checkpointSeconds),
                new Reading(Metric.CHECKPOINTS.of("timed"), Math.floorDiv(second, checkpointSeconds)));
        return readings.with(new WatchedTables(Map.of(TABLE, WatchedTables.Table.PLAIN)))
                .orHealthy();
    }

    /** A sawtooth far above the vacuum threshold, whose period beats against the sampling. */
    private static Simulation.Server healthy(int checkpointSeconds) {
        return server(second -> 50_000 + 5000.0 * (second % 61), second -> second / 61, checkpointSeconds);
    }

    private Simulation simulation() {
        return new Simulation(directory, "workload.duration=2h");
    }

    @Test
    void aSawtoothIsHealthyAndInTimeSustainable() {
        try (Simulation run = simulation()) {
            Summary early = run.run(120, second -> 1000, healthy(300)).summary();
            assertThat(early.verdict()).isEqualTo(Verdict.Answer.INCONCLUSIVE);
            assertThat(early.verdictReason()).contains("A run of 30m should settle it");

            Summary late = run.run(early.secondsNeeded().intValue() - 120, second -> 1000, healthy(300))
                    .summary();
            assertThat(late.alerts()).isEmpty();
            assertThat(late.verdict()).isEqualTo(Verdict.Answer.SUSTAINABLE);
        }
    }

    @ParameterizedTest
    @CsvSource({"20,SUSTAINABLE", "4,INCONCLUSIVE"})
    void aTableThatWasNeverVacuumedMustHaveLevelledOff(double rowsASecond, Verdict.Answer expected) {
        try (Simulation run = simulation()) {
            Summary summary = run.run(
                            3600,
                            second -> 1000,
                            server(second -> Math.min(15_000, rowsASecond * second), second -> 0, 300))
                    .summary();
            assertThat(summary.verdict()).isEqualTo(expected);
        }
    }

    @Test
    void rareCheckpointsNeedALongerRun() {
        try (Simulation run = simulation()) {
            assertThat(run.run(3700, second -> 1000, healthy(3600)).summary().secondsNeeded())
                    .isEqualTo(5 * 3600);
        }
    }

    @Test
    void sinkingThroughputIsNotSustainable() {
        try (Simulation run = simulation()) {
            Summary summary =
                    run.run(3600, second -> 1000 - second / 12, healthy(300)).summary();
            assertThat(summary.verdict()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
            assertThat(summary.verdictReason()).startsWith("Throughput declining.");

            assertThat(run.restartAfter(600)
                            .run(1500, second -> 700, healthy(300))
                            .alerts())
                    .as("the level that was lost is found again in the history")
                    .singleElement()
                    .matches(Alert::isUnresolvedProblem);
            assertThat(run.run(1500, second -> 1000, healthy(300)).alerts())
                    .singleElement()
                    .matches(alert -> !alert.isFiring());
        }
    }

    @ParameterizedTest
    @CsvSource({"0,SUSTAINABLE", "100000,INCONCLUSIVE"})
    void bloatMustHaveLevelledOff(double bytesASecond, Verdict.Answer expected) {
        Simulation.Server bloating = second -> {
            double bloat = 2e8 * Math.min(1, second / 600.0) + bytesASecond * second;
            return List.of(
                    new Reading(Metric.DATABASE_SIZE_BYTES.of(), 1e9 + bloat),
                    new Reading(Metric.LIVE_BYTES.of(), 1e9),
                    new Reading(Metric.BLOAT_BYTES.of(), bloat),
                    new Reading(Metric.BLOAT_GROWTH_BYTES.of(), bloat),
                    new Reading(Metric.CHECKPOINTS.of("timed"), Math.floorDiv(second, 300)));
        };
        try (Simulation run = simulation()) {
            Summary summary =
                    run.run(1800, second -> 1000, bloating.orHealthy()).summary();
            assertThat(summary.verdict()).isEqualTo(expected);
            assertThat(summary.verdictReason()).doesNotContain("freeze");
            assertThat(summary.checks()).anyMatch(check -> check.evidence().contains("saw no freeze"));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "minTps=999,true",
        "minTps=1001,false",
        "maxP99=2ms,true",
        "maxVariation=11%,true",
        "maxVariation=0.09,false",
        "maxGrowthPerDay=9GB,true",
        "maxGrowthPerDay=8GB,false"
    })
    void aBrokenLimitMakesEvenAShortRunUnsustainable(String limit, boolean passed) {
        try (Simulation run = new Simulation(directory, "workload.duration=2m", "limits." + limit)) {
            Summary summary = run.run(
                            120,
                            second -> second % 2 == 0 ? 900 : 1100,
                            second -> List.of(new Reading(Metric.DATABASE_SIZE_BYTES.of(), 1e9 + 105_000.0 * second)))
                    .summary();
            assertThat(summary.limits()).singleElement().matches(checked -> checked.passed() == passed);
            assertThat(summary.verdict())
                    .isEqualTo(passed ? Verdict.Answer.INCONCLUSIVE : Verdict.Answer.UNSUSTAINABLE);
        }
    }

    @Test
    void inconsistentDataIsUnsustainableHoweverShortTheRun() {
        try (Simulation run = simulation()) {
            Consistency broken = new Consistency(List.of(new Consistency.Check("1", "A rule.", 2L, "{}")));
            assertThat(run.run(5, second -> 1000).finish(broken).verdict()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
        }
    }

    @Test
    void vacuumsThatRemoveNothingAreOneAlertUntilTheRowsGo() {
        try (Simulation run = simulation()) {
            run.run(7200, second -> 1000, server(second -> 500.0 * second, second -> second / 60, 300));
            assertThat(run.alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.subject()).isEqualTo(TABLE);
                assertThat(alert.isUnresolvedProblem()).isTrue();
                assertThat(alert.firedAt()).isBefore(Simulation.START.plusSeconds(1800));
                assertThat(alert.diagnosis().evidence()).containsPattern("though 1[01] vacuums finished");
            });
            assertThat(run.run(1200, second -> 1000, second -> List.of()).alerts())
                    .as("no data resolves nothing")
                    .allMatch(Alert::isFiring);
            assertThat(run.run(1800, second -> 1000, healthy(300)).alerts())
                    .singleElement()
                    .matches(alert -> !alert.isFiring());
        }
    }

    @Test
    void theAlertOfATableThatIsDroppedResolves() {
        try (Simulation run = simulation()) {
            run.run(1800, second -> 1000, server(second -> 30_000, second -> 0, 300));
            assertThat(run.run(
                                    600,
                                    second -> 1000,
                                    ((Simulation.Server) second -> List.of()).with(new WatchedTables(Map.of())))
                            .alerts())
                    .singleElement()
                    .matches(alert -> !alert.isFiring());
        }
    }

    @Test
    void aTablePastItsTriggerThatIsNotServedIsBehind() {
        try (Simulation run = simulation()) {
            run.run(1800, second -> 1000, server(second -> 30_000, second -> 0, 300));
            assertThat(run.alerts())
                    .singleElement()
                    .satisfies(alert -> assertThat(alert.diagnosis().evidence()).contains("No vacuum has finished"));
        }
    }
}
