package io.pgsoak.report.timeline;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.Durations;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.SimulatedRuns;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimelinesTest {
    @TempDir
    Path directory;

    private static Timeline whole(Simulation run) {
        return run.read(
                history -> Timelines.ofRun(history, Instant.EPOCH, RunHistory.FOR_EVER, ChartResolution.SCREEN));
    }

    private static List<Stall> stalls(Simulation run) {
        return run.read(history -> StallExplainer.stalls(history, Instant.EPOCH, RunHistory.FOR_EVER, 10));
    }

    @Test
    void stepsGrowWithTheRangeAndWithWhatAFrameCostsToRead() {
        assertThat(Stream.of("20m", "3h", "1d", "7d", "30d")
                        .map(range -> Durations.parse(range).orElseThrow())
                        .map(range -> Format.duration(
                                        ChartResolution.SCREEN.throughput().step(range)) + " "
                                + Format.duration(
                                        ChartResolution.SCREEN.latency().step(range))))
                .containsExactly("1s 2s", "10s 1m", "1m 5m", "10m 1h", "1h 2h");
    }

    @Test
    void aStepKeepsItsSlowestSecondAndAGapHasNoPoints() {
        try (Simulation run = new Simulation(directory, "workload.duration=1h")
                .run(1000, second -> second == 503 ? 40 : 100)
                .restartAfter(500)
                .run(500, second -> 200)) {
            Timeline timeline = whole(run);
            Timeline.Chart chart = timeline.charts().get(0);
            int step = chart.seconds().indexOf(502L);
            assertThat(chart.stepSeconds()).isEqualTo(2);
            assertThat(chart.columns())
                    .extracting(column -> column.values().get(step))
                    .containsExactly(70.0, 40.0, 100.0);
            assertThat(chart.seconds()).contains(998L, 1500L).noneMatch(second -> second >= 1000 && second < 1500);
            assertThat(timeline.events()).extracting(Event::kind).containsExactly(Event.Kind.GAP);
            assertThat(timeline.dips()).isEmpty();
        }
    }

    @Test
    void aBriefStallIsFoundToTheSecondAndExplained() {
        try (Simulation run = SimulatedRuns.withBriefStall(directory, 300, 200)) {
            assertThat(stalls(run)).singleElement().satisfies(stall -> {
                assertThat(stall.from()).isEqualTo(Simulation.START.plusSeconds(200));
                assertThat(stall.seconds()).isEqualTo(1);
                assertThat(stall.cause()).isEqualTo(Cause.LOCK_WAIT);
            });
        }
    }

    @Test
    void aLongStallIsOneAndHasTheWordsOfItsAlert() {
        try (Simulation run = new Simulation(directory, "workload.duration=1h", "sampling.interval=1s")
                .run(400, second -> second >= 170 && second < 260 ? 0 : 100)) {
            assertThat(stalls(run)).singleElement().satisfies(stall -> {
                assertThat(stall.seconds()).isEqualTo(90);
                assertThat(stall.evidence())
                        .isEqualTo(run.alerts().get(0).diagnosis().evidence());
            });
        }
    }

    @Test
    void neitherASlowLoadNorAnOrderToSlowDownIsAStall() {
        try (Simulation run = new Simulation(directory, "workload.duration=1h", "workload.rate=1000")
                .run(100, second -> 1000)
                .command(new OperatorCommand.Rate(2.0))
                .run(300, second -> second % 3 == 0 ? 6 : 0)) {
            assertThat(whole(run).dips()).isEmpty();
        }
    }

    @Test
    void watchedLoadThatEndsIsNoStall() {
        Simulation.Server idle = second -> List.of(
                new Reading(Metric.TARGET_UP.of(), 1), new Reading(Metric.SESSIONS_ACTIVE.of(), second < 100 ? 2 : 0));
        try (Simulation run = new Simulation(directory, "workload.type=none", "sampling.interval=1s")
                .run(200, second -> second < 100 ? 500 : 0, idle)) {
            assertThat(whole(run).dips()).isEmpty();
        }
    }

    @Test
    void aRangeOutsideTheRunAndAnUnknownRelationAreEmpty() {
        try (Simulation run = SimulatedRuns.withoutVacuum(directory)) {
            Timeline before = run.read(history ->
                    Timelines.ofRun(history, Instant.EPOCH, Instant.EPOCH.plusSeconds(9), ChartResolution.SCREEN));
            Timeline unknown = run.read(history -> Timelines.ofRelation(
                    history, "nobody", Instant.EPOCH, RunHistory.FOR_EVER, ChartResolution.SCREEN));
            assertThat(before.charts()).isEmpty();
            assertThat(unknown.charts()).isEmpty();
        }
    }
}
