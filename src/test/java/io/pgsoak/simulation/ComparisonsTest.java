package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.pgsoak.diagnosis.stats.BatchMeans;
import io.pgsoak.diagnosis.stats.Estimate;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Run;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedMeasure;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.Comparison.Finding;
import io.pgsoak.report.compare.OverlayCurves;
import io.pgsoak.report.compare.Side;
import io.pgsoak.testing.ForEachSeed;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How often a comparison errs, on runs whose truth is known. {@code -Dtries=4000} gives the figures of the docs. */
@ForEachSeed
class ComparisonsTest {
    private static final int TRIES = Integer.getInteger("tries", 200);
    private static final int SECONDS = 600;
    private static final CompareOptions LIMIT = CompareOptions.parse(List.of("5%"), List.of());
    private static final OverlayCurves NO_CURVE =
            new OverlayCurves(List.of(), List.of(), List.of(), List.of(), List.of(), List.of(), List.of());

    private final long seed;
    private final SplittableRandom random;

    ComparisonsTest(long seed) {
        this.seed = seed;
        random = new SplittableRandom(seed);
    }

    @ParameterizedTest
    @CsvSource({"3, 0.03, 3, 0.03", "3, 0.02, 3, 0.06", "2, 0.03, 5, 0.03", "1, 0.03, 3, 0.03"})
    void repeatsOfOneConfigurationAreSeldomCalledDifferent(int runs, double scatter, int others, double otherScatter) {
        double share = share(
                runs + " against " + others + ", scatter " + scatter + " and " + otherScatter + ", called different",
                () -> List.of(side(runs, Noise.QUIET, 1, scatter), side(others, Noise.QUIET, 1, otherScatter)),
                ComparisonsTest::differs);

        // The share is itself a sample. Seed 1 is known to lie within the plain limit.
        double limit = scatter == otherScatter ? 0.1 : 0.15;
        assertThat(share).isBetween(0.01, limit + (seed == 1 ? 0 : 3 * Math.sqrt(limit * (1 - limit) / TRIES)));
    }

    @ParameterizedTest
    @CsvSource({"3, 0.03, 0.97", "3, 0.05, 0.75", "5, 0.05, 0.97"})
    void aLossOf15PercentIsFound(int runs, double scatter, double least) {
        double share = share(
                runs + " a side, scatter " + scatter + ", loss found",
                () -> List.of(side(runs, Noise.QUIET, 1, scatter), side(runs, Noise.QUIET, 0.85, scatter)),
                Comparison::regression);

        assertThat(share).isGreaterThan(least);
    }

    /** The busy servers wander for minutes on end, which ten minutes can only partly show. */
    @ParameterizedTest
    @CsvSource({"QUIET, 0.05", "BUSY, 0.15", "CLOUD, 0.15"})
    void oneRunASideAllowsForAutocorrelation(Noise noise, double most) {
        double share = share(
                "1 a side, " + noise + ", throughput called different",
                () -> List.of(side(1, noise, 1, 0), side(1, noise, 1, 0)),
                comparison ->
                        comparison.measures().get(0).values().get(1).finding() != Finding.NO_DETECTABLE_DIFFERENCE);
        long naive = Stream.generate(() -> seconds(noise, 1))
                .limit(TRIES)
                .filter(tps -> Math.abs(Stats.mean(tps) / 1000 - 1) > 1.96 * Stats.variation(tps) / Math.sqrt(SECONDS))
                .count();
        System.out.printf("%5.1f%%: missed by an interval that takes seconds as independent%n", 100.0 * naive / TRIES);

        assertThat(share).isLessThan(most);
        assertThat(naive).isGreaterThan(TRIES / 2);
    }

    private static boolean differs(Comparison comparison) {
        boolean differs = comparison.measures().stream()
                .map(row -> row.values().get(1).finding())
                .anyMatch(finding -> finding == Finding.BETTER || finding == Finding.WORSE);
        assertThat(comparison.conclusion().startsWith("There is no detectable difference"))
                .isEqualTo(!differs);
        return differs;
    }

    private static double share(String what, Supplier<List<Side>> sides, Predicate<Comparison> test) {
        double share = (double) Stream.generate(sides)
                        .limit(TRIES)
                        .map(pair -> Comparer.compare(pair, LIMIT))
                        .filter(test)
                        .count()
                / TRIES;
        System.out.printf("%5.1f%%: %s%n", 100 * share, what);
        return share;
    }

    private Side side(int runs, Noise noise, double level, double scatter) {
        return new Side(
                "side",
                Stream.generate(() -> run(noise, level, scatter)).limit(runs).toList());
    }

    /** Each measure scatters by itself, which gives the most chances of a false difference. */
    private ComparedRun run(Noise noise, double level, double scatter) {
        Map<String, Estimate> estimates = new HashMap<>();
        for (ComparedMeasure measure : ComparedMeasure.values()) {
            estimates.put(measure.key(), new Estimate(Math.exp(2 * scatter * random.nextGaussian()), null));
        }
        double[] tps = seconds(noise, level * Math.exp(scatter * random.nextGaussian()));
        double[] weights = new double[SECONDS];
        Arrays.fill(weights, 1);
        estimates.put(
                ComparedMeasure.THROUGHPUT.label(), new Estimate(Stats.mean(tps), BatchMeans.ofRatio(tps, weights)));
        return new ComparedRun(
                Long.toString(random.nextLong()),
                Instant.EPOCH,
                Run.State.FINISHED,
                Verdict.Answer.SUSTAINABLE,
                "simulated",
                "simulated",
                "18.0",
                SECONDS,
                Math.round(Stats.mean(tps) * SECONDS),
                null,
                new ComparedRun.Disruptions(0, 0, 0, 0, 0, false),
                estimates,
                NO_CURVE,
                JsonNodeFactory.instance.objectNode());
    }

    private double[] seconds(Noise noise, double level) {
        return DoubleStream.generate(noise.factors(random))
                .limit(SECONDS)
                .map(factor -> 1000 * level * factor)
                .toArray();
    }
}
