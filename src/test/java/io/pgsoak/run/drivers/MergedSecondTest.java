package io.pgsoak.run.drivers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Tick;
import io.pgsoak.testing.Simulation;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MergedSecondTest {
    private static final Instant SECOND = Simulation.START;

    @Test
    void percentilesAreThoseOfThePooledSamples() {
        SplittableRandom random = new SplittableRandom(1);
        List<long[]> samples = List.of(
                random.longs(9000, 100, 1000).toArray(),
                random.longs(900, 1000, 50_000).toArray(),
                random.longs(100, 50_000, 9_000_000).toArray());
        long[] pooled = samples.stream().flatMapToLong(Arrays::stream).sorted().toArray();

        Tick.Driven tick = new MergedSecond(
                        SECOND,
                        IntStream.range(0, 3)
                                .mapToObj(share -> TickReport.decode(Reports.of(share, SECOND, samples.get(share))
                                        .encode()))
                                .toList())
                .tick();

        assertThat(tick.transactions()).isEqualTo(10_000);
        for (double percentile : List.of(50.0, 95.0, 99.5, 100.0)) {
            assertThat(tick.operations().get(0).response().percentileMillis(percentile))
                    .isCloseTo(pooled[(int) (percentile * 100) - 1] / 1000.0, withinPercentage(1));
        }
    }

    @Test
    void aLateReportAddsToTheCountsAndNotToTheLevels() {
        MergedSecond merge = new MergedSecond(
                SECOND, List.of(Reports.of(1, SECOND, 700), Reports.of(0, SECOND.minusSeconds(9), 700, 800)));

        assertThat(merge.tick().transactions()).isEqualTo(3);
        assertThat(merge.tick().clients().connected()).isEqualTo(4);
        assertThat(merge.sample(2).readings())
                .contains(
                        new Reading(Metric.DRIVERS_SHARES_RATIO.of(), 0.5),
                        new Reading(Metric.DRIVERS_LATE_TICKS.of(), 1, 0, 1));
    }
}
