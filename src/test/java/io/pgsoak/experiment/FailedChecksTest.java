package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.Json;
import io.pgsoak.testing.Experiments;
import java.nio.file.Path;
import java.util.function.IntBinaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Which simulated experiments have a bad answer. */
class FailedChecksTest {
    private static final String SWEEP = "experiment: {kind: sweep, sweep: {workload.clients: [1, 2, 4]}}";

    @TempDir
    Path directory;

    @Test
    void aMatrixWhoseRunsAllBreakALimitFailsThoughItsCellsDoNotDiffer() {
        ExperimentReport findings = simulate(
                "limits: {minTps: 200}, experiment: {kind: matrix, repeats: 2, matrix: {workload.clients: [1, 2]}}",
                (clients, second) -> 100);
        assertThat(findings.hasBadAnswer()).isTrue();
        assertThat(findings.failures())
                .containsExactly("A limit was broken in all 4 runs. Step 1: "
                        + "Throughput is 100 tps, which is under limits.minTps = 200 tps.");
        assertThat(ExperimentText.render(findings)).contains("FAILED: A limit was broken", "broke 1 limit");
        assertThat(Json.read(Json.write(findings)).at("/steps/3/brokenLimits/0").asText())
                .contains("limits.minTps");
    }

    @Test
    void onePointOfASweepThatBreaksALimitIsEnough() {
        assertThat(simulate("limits: {minTps: 150}, " + SWEEP, (clients, second) -> 100 * clients)
                        .failures())
                .singleElement()
                .asString()
                .startsWith("A limit was broken in 1 of 3 runs (step 1).");
    }

    @Test
    void limitsThatAreKeptAreNoFailure() {
        assertThat(simulate("limits: {minTps: 50}, " + SWEEP, (clients, second) -> 100 * clients)
                        .hasBadAnswer())
                .isFalse();
    }

    @Test
    void anUnsustainablePointIsAResult() {
        ExperimentReport findings = simulate(SWEEP, (clients, second) -> clients == 4 && second > 30 ? 0 : 1000);
        assertThat(findings.failures()).isEmpty();
        assertThat(findings.warnings()).contains("The verdict is unsustainable in 1 of 3 runs (step 3).");
    }

    @Test
    void aSweepWithNothingButUnsustainablePointsFails() {
        assertThat(simulate(SWEEP, (clients, second) -> second > 30 ? 0 : 1000).failures())
                .containsExactly("The verdict is unsustainable in all 3 runs.");
    }

    private ExperimentReport simulate(String keys, IntBinaryOperator tps) {
        return Experiments.simulate(
                directory,
                Experiments.of("{workload: {duration: 90s}, " + keys + "}"),
                (step, run) -> run.run(
                        90, second -> tps.applyAsInt(step.config().load().clients(), second)));
    }
}
