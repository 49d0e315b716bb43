package io.pgsoak.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.model.Event;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Tick;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each second has 100 transactions due: 80 quick payments, 10 slow New-Orders, 4 that fail and 6 that are dropped. */
class FailFastTest {
    @TempDir
    Path directory;

    private static Tick tick(Instant at, int second) {
        Latency slow = Simulation.latency(10, 200_000);
        return new Tick.Driven(
                at,
                List.of(
                        new Tick.Operation("payment", 80, 0, 4, 0, Simulation.latency(84, 1000)),
                        new Tick.Operation("new_order", 10, 0, 0, 0, slow)),
                slow,
                6,
                Duration.ofMillis(second == 6 ? 900 : 100),
                new Tick.Clients(4, 0, 0),
                "",
                null);
    }

    /** The queue grows to 5 and is empty after that, and bloat grows for ever. */
    private static List<Reading> server(int second) {
        return List.of(
                new Reading(Metric.USER_QUERY_VALUE.of("queue"), second <= 5 ? second + 0.5 : 0),
                new Reading(Metric.BLOAT_GROWTH_BYTES.of(), second * 1e6));
    }

    private static String[] keys(String more) {
        return Stream.concat(
                        Stream.of(
                                "workload.rate=100",
                                "workload.duration=100s",
                                "sampling.interval=1s",
                                "sampling.queries.queue=SELECT 1",
                                "limits.failFast=true"),
                        Stream.of(more.split(" +")))
                .toArray(String[]::new);
    }

    private static Optional<Event> order(Simulation run, String[] keys) {
        return new FailFast(Configs.of(keys), run.engine()).order(Simulation.START);
    }

    /** 0 stands for a run that goes on. Each is restarted after its second second. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            limits.maxErrors=12                                | 4
            limits.maxErrors=12 limits.failFast=false          | 0
            limits.maxDropped=0                                | 1
            limits.maxStall=500ms                              | 7
            limits.maxQuery.queue=4                            | 5
            limits.minQuery.queue=0.1                          | 7
            # 110 slow ones are over 1% of what can still be measured, and 100 are not.
            limits.maxP99=50ms                                 | 11
            limits.maxP99ByType.new_order=50ms                 | 10
            limits.maxP99=50ms workload.transactions=5000      | 6
            # 10 are lost each second, and 300 of 10,100 may be.
            limits.minTps=98                                   | 31
            limits.maxP99=50ms workload.rate=null              | 0
            limits.maxP99=50ms workload.duration=forever       | 0
            limits.maxBloatGrowth=1MB                          | 0
            """)
    void aRunEndsWhenItsLimitCanNoLongerBeMet(String limit, int seconds) {
        String[] keys = keys(limit);
        try (Simulation run = new Simulation(directory, keys)) {
            while (order(run, keys).isEmpty() && run.engine().elapsed().toSeconds() < 40) {
                run.play(1, FailFastTest::tick, FailFastTest::server);
                if (run.engine().elapsed().toSeconds() == 2) {
                    run.restartAfter(0);
                }
            }
            assertThat(order(run, keys)
                            .map(stop -> run.engine().elapsed().toSeconds())
                            .orElse(0L))
                    .isEqualTo(seconds);
            assertThat(run.summary().limits()).extracting(LimitResult::passed).containsExactly(false);
        }
    }

    @Test
    void thePlanSaysNothingOnceAnOperatorHasSetTheRate() {
        String[] keys = keys("limits.maxP99=50ms");
        try (Simulation run = new Simulation(directory, keys)) {
            assertThat(order(run.play(20, FailFastTest::tick, FailFastTest::server), keys))
                    .isPresent();
            assertThat(order(run.command(new OperatorCommand.Rate(100_000.0)), keys))
                    .isEmpty();
        }
    }
}
