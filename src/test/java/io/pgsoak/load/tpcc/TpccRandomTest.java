package io.pgsoak.load.tpcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TpccRandomTest {
    private final TpccRandom tpccRandom = new TpccRandom(new SplittableRandom(1), TpccRandom.Skew.forRun(1), 5);

    @Test
    void lastNamesAreTheSpecificationsExamples() {
        assertThat(TpccRandom.lastName(371)).isEqualTo("PRICALLYOUGHT");
        assertThat(TpccRandom.lastName(40)).isEqualTo("BARPRESBAR");
    }

    @Test
    void theRunsConstantForNamesKeepsItsDistanceFromTheLoads() {
        for (long seed = 0; seed < 5000; seed++) {
            int run = TpccRandom.Skew.forRun(seed).lastName();
            assertThat(run).isBetween(0, 255);
            assertThat(Math.abs(run - TpccRandom.Skew.forLoad(seed).lastName()))
                    .isBetween(65, 119)
                    .isNotIn(96, 112);
        }
    }

    @Test
    void customersAreDrawnAsNuRandHasIt() {
        int constant = TpccRandom.Skew.forRun(1).customer();
        double[] expected = new double[Scale.CUSTOMERS];
        int samples = 1024 * Scale.CUSTOMERS;
        for (int a = 0; a <= 1023; a++) {
            for (int b = 1; b <= Scale.CUSTOMERS; b++) {
                expected[((a | b) + constant) % Scale.CUSTOMERS]++;
            }
        }
        long[] seen = new long[Scale.CUSTOMERS];
        for (int i = 0; i < samples; i++) {
            seen[tpccRandom.customer() - 1]++;
        }
        for (int i = 0; i < seen.length; i++) {
            assertThat((double) seen[i]).isCloseTo(expected[i], within(6 * Math.sqrt(expected[i]) + 3));
        }
    }

    @Test
    void aRemoteWarehouseIsAnyButTheHomeOne() {
        assertThat(IntStream.range(0, 1000)
                        .map(unused -> tpccRandom.remoteOr(3, 100))
                        .distinct())
                .containsExactlyInAnyOrder(1, 2, 4, 5);
        assertThat(new TpccRandom(new SplittableRandom(1), TpccRandom.Skew.forRun(1), 1).remoteOr(1, 100))
                .isEqualTo(1);
    }
}
