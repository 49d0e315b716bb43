package io.pgsoak.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.report.timeline.ChartResolution;
import io.pgsoak.report.timeline.Timelines;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepsTest {
    @TempDir
    Path directory;

    @Test
    void neitherAChangeOfStepNorAChoreIsAFaultButAStallWithinAStepIs() {
        try (Simulation run = new Simulation(directory, "alerts.window=20s", "limits.maxVariation=10%")) {
            run.begin("fast", false, null).run(100, second -> 10_000);
            run.begin("chore", true, null).run(40, second -> 0);
            run.restartAfter(5).run(40, second -> second == 160 ? 1 : 0);
            run.begin("slow", false, null).run(100, second -> 500);
            run.begin("slower", false, null).run(100, second -> 30);

            assertThat(run.alerts()).isEmpty();
            assertThat(run.summary().limits()).extracting(LimitResult::passed).containsExactly(true);
            assertThat(run.read(past -> Timelines.ofRun(past, Simulation.START, past.end(), ChartResolution.SCREEN))
                            .dips())
                    .isEmpty();

            run.run(10, second -> 0);
            assertThat(run.alerts()).extracting(Alert::name).containsExactly(AlertName.THROUGHPUT_STALL);
        }
    }

    @Test
    void pacedWritersThatFallBehindMissTheirRate() {
        try (Simulation run = new Simulation(directory, "alerts.window=20s")) {
            run.begin("kept", false, new LoadStep.Pace("new_order", 1000, 10)).run(60, second -> 100);
            assertThat(run.alerts()).isEmpty();

            run.begin("missed", false, new LoadStep.Pace("new_order", 2000, 10)).run(60, second -> 100);
            assertThat(run.alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.name()).isEqualTo(AlertName.RATE_NOT_MET);
                assertThat(alert.diagnosis().evidence()).startsWith("1,000 of 2,000 rows a second");
            });
        }
    }

    @Test
    void eachStepGetsItsOwnShareOfTheCountersAlsoOnceTheSecondsHaveExpired() {
        Simulation.Server server = second -> List.of(
                new Reading(Metric.TARGET_UP.of(), 1),
                new Reading(Metric.WAL_BYTES.of(), 1000.0 * second),
                new Reading(Metric.DATABASE_SIZE_BYTES.of(), second));
        try (Simulation run = new Simulation(directory, "store.keepSeconds=1h", "workload.duration=forever")) {
            run.begin("short", false, null).run(58, second -> 10, server);
            run.begin("shorter", false, null).run(3, second -> 20, server);
            run.begin("long", false, null).run(7261, second -> 30, server);
            run.begin("last", false, null).run(4, second -> 40, server);
            List<StepReport> steps = run.summary().steps();

            assertThat(steps)
                    .extracting(
                            StepReport::seconds,
                            StepReport::operations,
                            step -> Math.round(step.cost().walBytes()),
                            step -> step.sizes().databaseBytes())
                    .containsExactly(
                            tuple(58.0, 580L, 58_000L, 60L),
                            tuple(3.0, 60L, 3000L, 65L),
                            tuple(7261.0, 217_830L, 7_261_000L, 7325L),
                            tuple(4.0, 160L, 3000L, 7325L));
            assertThat(run.expire(Duration.ZERO).summary().steps()).isEqualTo(steps);
        }
    }
}
