package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Severity;
import io.pgsoak.testing.ForEachSeed;
import java.time.Duration;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Faults that take hours or days, each with a healthy twin. {@link Study} does the same at length. */
@ForEachSeed
class LongRunsTest {
    private final long seed;

    LongRunsTest(long seed) {
        this.seed = seed;
    }

    private static IntToDoubleFunction falling(int from, int seconds, double size) {
        return second -> 1 - size * Math.max(0, Math.min(1, (double) (second - from) / seconds));
    }

    private static void assertOneProblem(World world, AlertName name, Cause cause) {
        assertThat(world.alerts()).singleElement().satisfies(alert -> {
            assertThat(alert.name()).isEqualTo(name);
            assertThat(alert.diagnosis().cause()).isEqualTo(cause);
            assertThat(alert.isUnresolvedProblem()).isTrue();
        });
    }

    @Test
    void healthyDaysAreQuietAndShowTheirFreezes() {
        World world = new World(seed, Noise.BUSY).run(2 * World.DAY);
        assertThat(world.alerts()).isEmpty();
        assertThat(world.events(Event.Kind.FREEZE)).hasSize(2).allSatisfy(freeze -> {
            assertThat(Duration.between(freeze.at(), freeze.end()).toMinutes()).isBetween(25L, 35L);
            assertThat(freeze.figures()).containsKeys("tps", "usualTps", "walBytes", "usualWalBytes");
        });
        Forecasts forecasts = world.forecasts();
        assertThat(List.of(forecasts.diskFull(), forecasts.wraparound(), forecasts.throughputFloor()))
                .allMatch(forecast -> forecast.outlook() == Forecast.Outlook.NOT_IN_SIGHT);
    }

    @Test
    void aFallOfAFifthInFourHoursIsADecayUntilItIsMadeGood() {
        World world = new World(seed, Noise.BUSY);
        world.pace = falling(World.HOUR, 4 * World.HOUR, 0.2);
        assertOneProblem(world.run(8 * World.HOUR), AlertName.THROUGHPUT_DECAY, Cause.UNKNOWN);
        world.pace = second -> 1;
        assertThat(world.run(2 * World.HOUR).alerts()).singleElement().matches(alert -> !alert.isFiring());
    }

    /** The noise of these seeds happens to sink along a line in the first 40 minutes. */
    @ParameterizedTest
    @CsvSource({"20", "40", "122"})
    void earlyWanderIsNoDecayButARealFallIs(long wandering) {
        assertThat(new World(wandering, Noise.BUSY).run(World.HOUR).alerts()).isEmpty();

        World world = new World(wandering, Noise.BUSY);
        world.pace = falling(300, 2700, 0.4);
        assertOneProblem(world.run(World.HOUR * 3 / 2), AlertName.THROUGHPUT_DECAY, Cause.UNKNOWN);
    }

    @Test
    @Tag("long")
    void aSmallDecayIsANoticeWithAForecastOfTheFloor() {
        World world = new World(seed, Noise.QUIET, "limits.minTps=1600");
        world.pace = falling(0, 10 * World.DAY, 0.2);
        assertThat(world.run(4 * World.DAY).alerts()).singleElement().satisfies(alert -> {
            assertThat(alert.name()).isEqualTo(AlertName.THROUGHPUT_DECAY);
            assertThat(alert.diagnosis().severity()).isEqualTo(Severity.NOTICE);
        });
        Forecast floor = world.forecasts().throughputFloor();
        assertThat(6L * World.DAY).isBetween(floor.earliestSeconds(), floor.latestSeconds());
    }

    @ParameterizedTest
    @CsvSource({"0.3,1", "0.06,0"})
    void aStepIsAShiftWithinThreeWindows(double size, int alerts) {
        World world = new World(seed, Noise.BUSY);
        world.pace = falling(3 * World.HOUR, 1, size);
        assertThat(world.run(3 * World.HOUR + 1800).alerts())
                .hasSize(alerts)
                .allMatch(alert -> alert.name() == AlertName.THROUGHPUT_SHIFT);
    }

    @Test
    void aCollapseDoesNotWaitForAWindowButAStallThatIsOverIsNone() {
        World collapsed = new World(seed, Noise.BUSY);
        collapsed.pace = falling(World.HOUR, 1, 0.7);
        assertOneProblem(collapsed.run(World.HOUR + 450), AlertName.THROUGHPUT_SHIFT, Cause.UNKNOWN);

        World stalled = new World(seed, Noise.BUSY);
        stalled.pace = second -> second >= World.HOUR && second < World.HOUR + 120 ? 0 : 1;
        assertThat(stalled.run(2 * World.HOUR).alerts())
                .extracting(Alert::name)
                .containsExactly(AlertName.THROUGHPUT_STALL);
    }

    @Test
    void aSlowSawtoothIsVarianceWithItsPeriod() {
        World world = new World(seed, Noise.BUSY);
        world.pace = second -> 0.5 + 0.6 * (second % 900) / 900;
        assertThat(world.run(4 * World.HOUR).alerts()).singleElement().satisfies(alert -> {
            assertThat(alert.name()).isEqualTo(AlertName.THROUGHPUT_VARIANCE);
            assertThat(alert.diagnosis().evidence()).contains("repeats every 15m");
        });
    }

    @Test
    void theDiskForecastComesTrue() {
        World world = new World(seed, Noise.BUSY, "workload.duration=3d");
        world.liveGrowth = 700;
        world.diskBytes = 100e9;
        assertThat(world.run(600).forecasts().diskFull().outlook()).isEqualTo(Forecast.Outlook.UNKNOWN);
        Forecast forecast = world.run(3 * World.HOUR).forecasts().diskFull();
        assertOneProblem(world, AlertName.DISK_FILLING, Cause.LIVE_GROWTH);
        long actual = world.fillDisk();
        assertThat(forecast.seconds()).isCloseTo(actual, withinPercentage(15));
        assertThat(actual).isBetween(forecast.earliestSeconds(), forecast.latestSeconds());
    }

    @Test
    void aDiskThatOutlastsTheRunIsANotice() {
        World world = new World(seed, Noise.BUSY, "workload.duration=6h", "target.diskCapacity=100GB");
        world.liveGrowth = 700;
        assertThat(world.run(3 * World.HOUR).alerts()).singleElement().satisfies(alert -> {
            assertThat(alert.name()).isEqualTo(AlertName.DISK_FILLING);
            assertThat(alert.diagnosis().severity()).isEqualTo(Severity.NOTICE);
        });
    }

    @Test
    void wasteThatNeverLevelsOffIsBloatAndTheCauseOfTheFullDisk() {
        World world = new World(seed, Noise.BUSY);
        world.bloatGrowth = 500;
        List<Alert> alerts = world.run(6 * World.HOUR).alerts();
        assertThat(alerts)
                .extracting(Alert::name)
                .containsExactlyInAnyOrder(AlertName.BLOAT_GROWING, AlertName.DISK_FILLING);
        assertThat(alerts)
                .filteredOn(alert -> alert.root() == null)
                .singleElement()
                .matches(alert -> alert.subject().equals(World.TABLE));
        world.bloatGrowth = 0;
        assertThat(world.run(5 * World.HOUR).alerts()).hasSize(2).noneMatch(Alert::isFiring);
    }

    @Test
    void aVacuumThatLosesSlowlyIsBehindButOneThatIsAlwaysSlowIsNot() {
        World slow = new World(seed, Noise.BUSY);
        slow.vacuumSeconds = second -> 240;
        assertThat(slow.run(6 * World.HOUR).alerts()).isEmpty();

        World losing = new World(seed, Noise.BUSY);
        losing.vacuumSeconds = second -> 90 + second / 10.0;

        assertOneProblem(losing.run(4 * World.HOUR), AlertName.VACUUM_BEHIND, Cause.COST_THROTTLED);
        // It takes two rises of the peaks in a row, so the phase of the sawtooth decides when.
        assertThat(World.secondOf(losing.alerts().get(0).firedAt())).isLessThan(World.HOUR * (seed == 1 ? 2 : 3) / 2);
    }

    @Test
    void anAgeThatDoesNotComeDownIsARiskWithAForecast() {
        World world = new World(seed, Noise.QUIET);
        world.freezes = false;
        assertOneProblem(world.run(World.DAY), AlertName.WRAPAROUND_RISK, Cause.UNKNOWN);
        assertThat(world.forecasts().wraparound().seconds())
                .isCloseTo(Math.round((0x1p31 - 150e6) / 2000 - World.DAY), withinPercentage(3));
        world.freezes = true;
        assertThat(world.run(World.HOUR).alerts()).singleElement().matches(alert -> !alert.isFiring());
    }

    @Test
    void aSilencedSubjectRaisesNothingAndAThresholdCanBeMoved() {
        for (String setting : List.of("alerts.silence=throughput_shift on work*", "alerts.thresholds.fall=40%")) {
            World world = new World(seed, Noise.QUIET, setting);
            world.pace = falling(3 * World.HOUR, 1, 0.3);
            assertThat(world.run(5 * World.HOUR).alerts()).isEmpty();
        }
    }
}
