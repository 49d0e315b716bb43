package io.pgsoak.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.SeriesQuery;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** History through the engine and the store, on a simulated clock. */
class EngineTest {
    private static final int STALL = 4000;

    @TempDir
    Path directory;

    private static int tps(int second) {
        return second == STALL ? 0 : 1000 + second % 7 * 10;
    }

    private static List<Reading> wal(int second) {
        return List.of(new Reading(Metric.WAL_BYTES.of(), 1e12 + 1000.0 * second));
    }

    private static List<SeriesQuery.Point> throughput(Simulation run, Duration step) {
        return run.read(history ->
                        SeriesQuery.run(history, Set.of(Metric.THROUGHPUT_TPS), Instant.EPOCH, history.end(), step))
                .series()
                .get(0)
                .points();
    }

    @Test
    void totalsVarianceAndAStallSurviveTheRollUp() {
        int seconds = 2 * 3600 + 125;
        double[] expected =
                IntStream.range(0, seconds).mapToDouble(EngineTest::tps).toArray();
        try (Simulation run = new Simulation(directory, "workload.duration=3h")) {
            Summary summary = run.run(seconds, EngineTest::tps, EngineTest::wal).summary();

            assertThat(summary.seconds()).isEqualTo(seconds);
            assertThat(summary.transactions())
                    .isEqualTo((long) Arrays.stream(expected).sum());
            assertThat(summary.throughput().cv()).isCloseTo(Stats.variation(expected), within(1e-9));
            assertThat(summary.throughput().zeroSeconds()).isEqualTo(1);
            assertThat(summary.wal().bytes()).isEqualTo(1000L * (seconds - 5));
            assertThat(summary.autovacuums()).as("never sampled, so unknown").isNull();
            assertThat(throughput(run, Duration.ofHours(1)))
                    .extracting(point -> ((SeriesQuery.Level) point).min())
                    .containsExactly(1000.0, 0.0, 1000.0);
            assertThat(throughput(run, Duration.ofMinutes(1))).hasSize(123);
            assertThat(throughput(run, Duration.ofSeconds(1))).hasSize(seconds);
        }
    }

    @Test
    void restartsLoseNothingCountNothingTwiceAndLeaveGaps() {
        try (Simulation run = new Simulation(directory, "workload.duration=3h")) {
            run.run(3590, second -> 100)
                    .restartAfter(5)
                    .run(30, second -> 100)
                    .restartAfter(7200)
                    .run(3700, second -> 100);
            Summary summary = run.summary();

            assertThat(summary.seconds()).isEqualTo(7320);
            assertThat(summary.transactions()).isEqualTo(732_000);
            assertThat(summary.throughput().zeroSeconds()).isZero();
            assertThat(summary.gaps())
                    .extracting(gap -> Duration.between(gap.from(), gap.to()).toSeconds())
                    .containsExactly(5L, 7200L);
            assertThat(summary.alerts()).isEmpty();
            assertThat(run.engine().left()).hasSeconds(3 * 3600 - 7320);
            assertThat(throughput(run, Duration.ofSeconds(1))).hasSize(7320);
        }
    }

    @Test
    void percentilesComeFromMergedHistograms() {
        FrameSum sum = new FrameSum();
        sum.add(Frame.of(Simulation.tick(Simulation.START, 9990, 1000)));
        sum.add(Frame.of(Simulation.tick(Simulation.START.plusSeconds(1), 10, 3_000_000)));
        Percentiles merged = Percentiles.of(sum.latency(Metric.TRANSACTION_LATENCY_SECONDS));
        assertThat(merged.p99()).isCloseTo(1, withinPercentage(1));
        assertThat(merged.p9999()).isCloseTo(3000, withinPercentage(1));
    }
}
