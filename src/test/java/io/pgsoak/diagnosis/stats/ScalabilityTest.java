package io.pgsoak.diagnosis.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ScalabilityTest {
    private static final double[] CLIENTS = {1, 2, 4, 8, 16, 50, 200, 1000, 5000};

    @Test
    void itRecoversTheParametersThroughNoise() {
        Scalability truth = new Scalability(900, 0.05, 0.0002, 1, null);
        SplittableRandom random = new SplittableRandom(1);
        double[] tps = Arrays.stream(CLIENTS)
                .map(n -> truth.tpsAt(n) * random.nextDouble(0.97, 1.03))
                .toArray();
        Scalability fit = Scalability.fit(CLIENTS, tps).orElseThrow();
        assertThat(fit.singleTps()).isCloseTo(900, withinPercentage(5));
        assertThat(fit.contention()).isCloseTo(0.05, withinPercentage(15));
        assertThat(fit.peakClients()).isCloseTo(Math.sqrt(0.95 / 0.0002), withinPercentage(5));
        assertThat(fit.fit()).isGreaterThan(0.98);
    }

    @Test
    void aCurveThatNeverTurnsDownHasNoPeakAndNoNegativeParameter() {
        Scalability superlinear = Scalability.fit(
                        CLIENTS,
                        Arrays.stream(CLIENTS).map(n -> 100 * Math.pow(n, 1.05)).toArray())
                .orElseThrow();
        assertThat(superlinear.contention()).isZero();
        assertThat(superlinear.peakClients()).isNull();
        Scalability amdahl = Scalability.fit(
                        CLIENTS,
                        Arrays.stream(CLIENTS)
                                .map(n -> 100 * n / (1 + 0.2 * (n - 1)))
                                .toArray())
                .orElseThrow();
        assertThat(amdahl.contention()).isCloseTo(0.2, withinPercentage(0.1));
        assertThat(amdahl.peakClients()).isNull();
    }

    @Test
    void threePointsWouldFitAnything() {
        assertThat(Scalability.fit(new double[] {1, 2, 4}, new double[] {10, 19, 30}))
                .isEmpty();
    }
}
