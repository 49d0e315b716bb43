package io.pgsoak.experiment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.diagnosis.stats.RepeatedEstimate;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.run.SlicedLoad;
import io.pgsoak.testing.Experiments;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rule by which slices end and judge, on simulated rounds. {@code -Dtries} says how many. */
class SlicesTest {
    private static final int TRIES = Integer.getInteger("tries", 60);
    private static final String MATRIX =
            "workload: {type: pgbench, duration: 10m}\nexperiment: {kind: matrix, mode: slices, cells: {a: {}, b: {}}}";

    /** What the ratio of a round's two servers scatters by. The machine's speed scatters by 20%, for both alike. */
    private static final double SCATTER = Double.parseDouble(System.getProperty("scatter", "0.04"));

    @Test
    void identicalCellsAreSeldomCalledDifferentAndALossIsFound() {
        Slices plan = (Slices) Experiments.of(MATRIX).plan();
        Random random = new Random(1);
        long wrong = IntStream.range(0, TRIES)
                .filter(unused -> finding(plan, 1, random) != Comparison.Finding.NO_DETECTABLE_DIFFERENCE)
                .count();
        long found = IntStream.range(0, TRIES)
                .filter(unused -> finding(plan, 0.95, random) == Comparison.Finding.WORSE)
                .count();

        System.out.println("Of " + TRIES + " tries, " + wrong + " called identical cells different, and " + found
                + " found a loss of 5%.");
        assertThat(wrong).isLessThanOrEqualTo(TRIES / 20);
        assertThat(found).isGreaterThanOrEqualTo(TRIES * 9L / 10);
    }

    @Test
    void aQuietMachineEndsEarlyAndANoisyOneAtTheLimit() {
        Slices plan = (Slices) Experiments.of(MATRIX).plan();

        SlicesResult quiet = plan.result(rounds(plan, 1, 0.01, new Random(1)));
        SlicesResult noisy = plan.result(rounds(plan, 1, 0.1, new Random(1)));

        assertThat(quiet.ended()).isEqualTo(SlicesResult.Ending.PRECISION);
        assertThat(quiet.seconds()).isLessThan(300);
        assertThat(noisy.ended()).isEqualTo(SlicesResult.Ending.TIME);
        assertThat(noisy.seconds()).isEqualTo(600);
    }

    /** An ordinary interval that is looked at after every pair is wrong in about a quarter of these. */
    @Test
    void theEarlyIntervalHoldsAtEveryLook() {
        Random random = new Random(2);
        int wrong = 0;
        for (int attempt = 0; attempt < 400; attempt++) {
            List<Estimate> here = new ArrayList<>();
            boolean differs = false;
            while (here.size() < 60 && !differs) {
                here.add(new Estimate(Math.exp(random.nextGaussian()), null));
                Integer direction = new RepeatedEstimate(here)
                        .sequentialChangeFrom(
                                new RepeatedEstimate(Collections.nCopies(here.size(), new Estimate(1, null))), 0.05)
                        .direction();
                differs = direction != null && direction != 0;
            }
            wrong += differs ? 1 : 0;
        }
        assertThat(wrong).isBetween(1, 20);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            target.url=postgres://db1/test | target.url
            experiment.repeats=3           | experiment.repeats
            experiment.data=same           | experiment.data
            workload.duration=forever      | forever
            limits.maxP99=1s               | limits
            workload.type=insert           | the workload insert
            schedule=[{sql: SELECT 1}]     | a schedule
            """)
    void whatSlicesWouldIgnoreIsRefused(String assignment, String named) {
        assertThatThrownBy(() -> Experiments.of(MATRIX, assignment))
                .hasMessageContaining("Slices cannot have")
                .hasMessageContaining(named);
    }

    private static Comparison.Finding finding(Slices plan, double ratio, Random random) {
        return plan.compare(rounds(plan, ratio, SCATTER, random), CompareOptions.NONE)
                .orElseThrow()
                .measures()
                .get(0)
                .values()
                .get(1)
                .finding();
    }

    private static List<SliceRound> rounds(Slices plan, double ratio, double scatter, Random random) {
        List<SliceRound> rounds = new ArrayList<>();
        while (plan.ending(rounds) == null) {
            double speed = 1e5 * Math.exp(0.2 * random.nextGaussian());
            rounds.add(new SliceRound(
                    24, 16, List.of(totals(speed), totals(speed * ratio * Math.exp(scatter * random.nextGaussian())))));
        }
        return rounds;
    }

    private static SlicedLoad.Totals totals(double transactions) {
        return new SlicedLoad.Totals("15", 8, Math.round(transactions), 0, "", 1, 2, 0, Math.round(100 * transactions));
    }
}
