package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.testing.Experiments;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is concluded from simulated sweeps. */
class SweepTest {
    @TempDir
    Path directory;

    @Test
    void aRateThatIsNotMetIsNamed() {
        assertThat(conclusion("workload.rate: [100, 400, 20000]", load -> Math.min(900, load.rate())))
                .contains("not met at 20000.")
                .doesNotContain("still rising", "chance");
    }

    @Test
    void pointsThatDoNotDifferAreNoFinding() {
        assertThat(conclusion("workload.clients: [1, 2, 4]", load -> 1000)).contains("may be chance");
    }

    @Test
    void atAFixedRateThatIsMetLatencyIsJudged() {
        ExperimentReport report = atFixedRate(clients -> 100);

        assertThat(report.conclusion())
                .startsWith("Latency p99 is lowest where workload.clients is 1, at 2.01 ms, and 3 times that at 3.")
                .endsWith("Every point met the rate.")
                .doesNotContain("Throughput", "knee", "chance");
        assertThat(report.sweep().knee()).isNull();
    }

    @Test
    void aPointThatMissesTheFixedRateIsNamedFirst() {
        assertThat(atFixedRate(clients -> clients == 3 ? 80 : 100).conclusion())
                .startsWith("The rate was not met at 3. Latency p99");
    }

    private ExperimentReport atFixedRate(IntUnaryOperator tps) {
        return Experiments.simulate(
                directory,
                Experiments.of(
                        "{workload: {duration: 60s, rate: 100}, experiment: {kind: sweep, sweep: {workload.clients: [1, 2, 3]}}}"),
                (step, run) -> {
                    int clients = step.config().load().clients();
                    run.play(
                            60,
                            (at, second) -> Simulation.tick(at, tps.applyAsInt(clients), 2000L * clients),
                            second -> List.of());
                });
    }

    private String conclusion(String sweep, ToDoubleFunction<LoadConfig> tps) {
        return Experiments.simulate(
                        directory,
                        Experiments.of(
                                "{workload: {duration: 60s}, experiment: {kind: sweep, sweep: {" + sweep + "}}}"),
                        (step, run) -> {
                            Random noise = new Random(1);
                            run.run(60, second -> (int)
                                    (tps.applyAsDouble(step.config().load()) * (1 + 0.02 * noise.nextGaussian())));
                        })
                .conclusion();
    }
}
