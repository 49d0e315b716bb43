package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.testing.Experiments;
import java.nio.file.Path;
import java.util.Random;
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
