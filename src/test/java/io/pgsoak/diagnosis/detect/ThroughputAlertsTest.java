package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Severity;
import io.pgsoak.testing.ForEachSeed;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.hipparchus.random.RandomDataGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Series of throughput in, alerts out. The same faults are caused on a real server in {@code FaultsIT}. */
@ForEachSeed
class ThroughputAlertsTest {
    @TempDir
    Path directory;

    private final Random noise;

    ThroughputAlertsTest(long seed) {
        noise = new Random(seed);
    }

    private int noisy(int second) {
        return (int) (2000 * (1 + 0.12 * noise.nextGaussian()));
    }

    private Simulation simulation(String... more) {
        return new Simulation(
                directory,
                Stream.concat(Stream.of("alerts.window=1m", "sampling.interval=1s"), Arrays.stream(more))
                        .toArray(String[]::new));
    }

    @Test
    void aNoisyHealthyRunIsQuietThroughWarmUpAndShortDips() {
        try (Simulation run = simulation()) {
            assertThat(run.run(3600, second -> second < 5 ? 200 * second : second % 300 < 2 ? 0 : noisy(second))
                            .alerts())
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.02, 0.5, 5})
    void emptySecondsAreNormalAtALowRate(double rate) {
        RandomDataGenerator arrivals = new RandomDataGenerator(1);
        try (Simulation run = simulation("workload.rate=" + rate)) {
            assertThat(run.run(3600, second -> arrivals.nextPoisson(rate)).alerts())
                    .isEmpty();
        }
    }

    @Test
    void aCurveThatIsFollowedIsQuietAndOneWhosePeakIsMissedIsNot() {
        String curve = "schedule=[{curve: [100, 2000, 400], every: 30m}, {rate: 5000, at: 5m, for: 10s, every: 20m}]";
        try (Simulation run = simulation(curve, "workload.duration=3h")) {
            run.run(7200, second -> (int) Math.round(run.engine().rate()));
            assertThat(run.alerts()).isEmpty();

            run.run(600, second -> (int) Math.min(1200, run.engine().rate()));
            assertThat(run.alerts())
                    .filteredOn(alert -> alert.name() == AlertName.RATE_NOT_MET)
                    .isNotEmpty();
        }
    }

    @Test
    void terminalsThatThinkOweNothingToTheirCeiling() {
        RandomDataGenerator arrivals = new RandomDataGenerator(1);
        try (Simulation run = simulation("workload.rate=5000", "workload.thinkTime=1", "workload.keyingTime=1")) {
            assertThat(run.run(3600, second -> arrivals.nextPoisson(0.9)).alerts())
                    .isEmpty();
        }
    }

    @Test
    void aDriverWithoutCpuToSpareIsTheLimitAndTheServerIsNotBlamed() {
        IntFunction<List<Reading>> driver = second -> List.of(
                new Reading(Metric.DRIVER_CORES.of(), 2),
                new Reading(Metric.DRIVER_WAKE_UPS.of("on_time"), Math.min(second, 300) * 2000.0),
                new Reading(Metric.DRIVER_WAKE_UPS.of("late"), 0),
                new Reading(Metric.DRIVER_LATENESS_SECONDS.of(), 0),
                new Reading(Metric.DRIVER_CPU_SECONDS.of(), 1.9 * second));
        try (Simulation run = simulation("workload.rate=2000")) {
            assertThat(run.run(300, second -> 2000, driver::apply).alerts())
                    .as("busy, but on time")
                    .isEmpty();
            assertThat(run.summary().driver().limited()).isFalse();

            run.run(300, second -> 1500, driver::apply);

            assertThat(run.alerts())
                    .extracting(Alert::name)
                    .contains(AlertName.DRIVER_SATURATED, AlertName.RATE_NOT_MET);
            assertThat(run.alerts()).noneMatch(Alert::isUnresolvedProblem);
            assertThat(run.summary().driver().reason()).contains("95% of its 2 processors");
        }
    }

    @Test
    void aPassingStallIsOneNoticeThatResolves() {
        try (Simulation run = simulation("workload.rate=200")) {
            run.run(200, second -> 200)
                    .run(5, second -> 0)
                    .run(1, second -> 1200)
                    .run(300, second -> 200);
            assertThat(run.alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.name()).isEqualTo(AlertName.THROUGHPUT_STALL);
                assertThat(alert.diagnosis().severity()).isEqualTo(Severity.NOTICE);
                assertThat(alert.diagnosis().evidence())
                        .isEqualTo("0 transactions finished in 5s, where 200 a second is usual.");
                assertThat(alert.firedAt()).isEqualTo(Simulation.START.plusSeconds(203));
                assertThat(alert.isFiring()).isFalse();
            });
        }
    }

    @Test
    void aStallWhoseBacklogTakesLongToMakeUpIsNoVariance() {
        try (Simulation run = simulation("workload.rate=200", "alerts.window=20s")) {
            run.run(200, second -> 200)
                    .run(9, second -> 0)
                    .run(6, second -> 500)
                    .run(300, second -> 200);
            assertThat(run.alerts()).extracting(Alert::name).containsExactly(AlertName.THROUGHPUT_STALL);
        }
    }

    @Test
    void aStallThatLastsBecomesAProblemAndOutlivesARestart() {
        try (Simulation run = simulation()) {
            run.run(200, this::noisy).run(600, second -> 0).restartAfter(10).run(60, second -> 0);
            assertThat(run.alerts()).singleElement().matches(Alert::isUnresolvedProblem);
            assertThat(run.summary().verdict()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
            assertThat(run.run(20, this::noisy).alerts()).singleElement().matches(alert -> !alert.isFiring());
        }
    }

    @Test
    void aSawtoothIsVarianceUntilItEnds() {
        try (Simulation run = simulation()) {
            run.run(300, this::noisy).run(300, second -> second % 10 < 6 ? 400 : 4400);
            assertThat(run.alerts())
                    .singleElement()
                    .matches(alert -> alert.name() == AlertName.THROUGHPUT_VARIANCE && alert.isUnresolvedProblem());
            assertThat(run.alerts().get(0).diagnosis().evidence())
                    .contains("At its worst it was 400", "repeats every 10s");
            assertThat(run.run(300, this::noisy).alerts()).singleElement().matches(alert -> !alert.isFiring());
        }
    }

    @ParameterizedTest
    @CsvSource({"0,0", "4,1"})
    void loadFromElsewhereHasStalledOnlyIfSessionsAreKeptWaiting(int active, int stalls) {
        try (Simulation run = simulation("workload.type=none")) {
            run.run(200, this::noisy)
                    .run(
                            300,
                            second -> 0,
                            second -> List.of(
                                    new Reading(Metric.TARGET_UP.of(), 1),
                                    new Reading(Metric.SESSIONS_ACTIVE.of(), active)));
            assertThat(run.alerts()).hasSize(stalls).allMatch(alert -> alert.name() == AlertName.THROUGHPUT_STALL);
        }
    }

    @Test
    void countsFromElsewhereThatComeInLumpsAreNoVariance() {
        int[] owed = {0};
        IntUnaryOperator lumps = second -> {
            int reported = owed[0] + 1000;
            owed[0] = noise.nextBoolean() ? 1000 : 0;
            return reported - owed[0];
        };
        try (Simulation run = simulation("workload.type=none")) {
            run.run(
                    900,
                    lumps,
                    second -> List.of(
                            new Reading(Metric.TARGET_UP.of(), 1),
                            new Reading(Metric.SESSIONS_ACTIVE.of(), 4),
                            new Reading(Metric.WAIT_SECONDS.of("IO:WALSync"), 4, 0, 1)));
            assertThat(run.alerts()).isEmpty();
        }
    }

    @Test
    void aTargetThatIsDownIsNotAlsoAStall() {
        try (Simulation run = simulation()) {
            run.run(100, this::noisy).run(20, second -> 0, second -> List.of(new Reading(Metric.TARGET_UP.of(), 0)));
            assertThat(run.alerts())
                    .singleElement()
                    .matches(alert -> alert.name() == AlertName.TARGET_DOWN && alert.isUnresolvedProblem());
            assertThat(run.run(10, this::noisy).alerts()).singleElement().matches(alert -> !alert.isFiring());
        }
    }

    @Test
    void aServerThatCarriesLoadIsUpEvenIfTheProbeFails() {
        try (Simulation run = simulation()) {
            assertThat(run.run(100, this::noisy, second -> List.of(new Reading(Metric.TARGET_UP.of(), 0)))
                            .alerts())
                    .isEmpty();
        }
    }
}
