package io.pgsoak.diagnosis.verdict;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Tick;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitResultTest {
    private static final double MB = 1 << 20;

    /** With one error, one transaction that gets no answer and two that are dropped. */
    private static Tick tick(Instant at, int second) {
        Latency quick = Simulation.latency(100, 1000);
        return new Tick.Driven(
                at,
                List.of(
                        new Tick.Operation("payment", 100, 0, 1, 0, quick),
                        new Tick.Operation("delivery", 0, 0, 0, 0, Latency.NONE)),
                quick,
                2,
                Duration.ofMillis(second == 3 ? 700 : 10),
                new Tick.Clients(4, 0, 1),
                "",
                null);
    }

    /** A table that began with 500 MB of bloat, beside one that is not measured. */
    private static List<Reading> server(int second, int unmeasuredMegabytes) {
        return List.of(
                new Reading(Metric.RELATION_SIZE_BYTES.of("public.t", "table"), (600 + second) * MB),
                new Reading(Metric.RELATION_LIVE_BYTES.of("public.t", "table"), 100 * MB),
                new Reading(Metric.RELATION_BLOAT_BYTES.of("public.t", "table"), (500 + second) * MB),
                new Reading(Metric.RELATION_SIZE_BYTES.of("public.u", "table"), unmeasuredMegabytes * MB),
                new Reading(Metric.BLOAT_GROWTH_BYTES.of(), second * MB),
                new Reading(Metric.UNEXPLAINED_BYTES.of(), 2 * MB),
                new Reading(Metric.USER_QUERY_VALUE.of("token"), second - 2),
                new Reading(Metric.USER_QUERY_VALUE.of("flaky"), 5),
                new Reading(Metric.USER_QUERY_FAILING.of("flaky"), second == 4 ? 1 : 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            maxErrors=20              | 5   | true  | failed transactions is 10, which meets limits.maxErrors = 20.
            maxErrors=19              | 5   |       | 10 transactions got no answer
            maxErrors=9               | 5   | false | is 10, which is over
            maxDropped=20             | 5   | true  | is 20, which meets
            maxDropped=19             | 5   | false | is 20, which is over
            maxStall=700ms            | 5   | true  | is 700 ms, which meets
            maxStall=699ms            | 5   | false | is 700 ms, which is over
            maxBloatGrowth=11MB       | 5   | true  | this run added is 9 MB, which meets
            maxBloatGrowth=10MB       | 5   |       | grew by 2 MB more than their rows explain
            maxBloatGrowth=11MB       | 100 |       | measured in only 609 MB of 709 MB
            maxBloatGrowth=8MB        | 100 | false | is 9 MB, which is over
            maxP99ByType.payment=2ms  | 5   |       | 20 transactions fell due and were never started
            maxP99=2ms                | 5   |       | 20 transactions fell due and were never started
            maxP99ByType.delivery=2ms | 5   |       | is not known
            minQuery.token=-2         | 5   | true  | least value of sampling.queries.token is -2
            minQuery.token=0          | 5   | false | which is under limits.minQuery.token = 0.
            maxQuery.token=6          | 5   | false | is 7, which is over
            maxQuery.flaky=6          | 5   |       | failed for a part of the run
            maxQuery.flaky=4          | 5   | false | is 5, which is over
            maxQuery.silent=4         | 5   |       | is not known
            """)
    void aLimitIsMetBrokenOrUnknown(
            String limit, int unmeasuredMegabytes, Boolean passed, String text, @TempDir Path directory) {
        try (Simulation run = new Simulation(
                directory,
                "sampling.interval=1s",
                "sampling.queries={token: SELECT 1, flaky: SELECT 1, silent: SELECT 1}",
                "limits." + limit)) {
            run.play(10, LimitResultTest::tick, second -> server(second, unmeasuredMegabytes));
            assertThat(run.summary().limits()).singleElement().satisfies(result -> {
                assertThat(limit).startsWith(result.name() + "=");
                assertThat(result.passed()).isEqualTo(passed);
                assertThat(result.text()).contains(text);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"0, true, latency of payment is 1 ms", "101, , most of those transactions failed"})
    void quickFailuresMeetNoLimitOnLatency(int failed, Boolean passed, String text, @TempDir Path directory) {
        Latency quick = Simulation.latency(100 + failed, 1000);
        try (Simulation run = new Simulation(directory, "limits.maxP99ByType.payment=2ms")) {
            run.play(
                    10,
                    (at, second) -> Simulation.tick(at, quick, new Tick.Operation("payment", 100, 0, failed, 0, quick)),
                    second -> List.of());
            assertThat(run.summary().limits()).singleElement().satisfies(result -> {
                assertThat(result.passed()).isEqualTo(passed);
                assertThat(result.text()).contains(text);
            });
        }
    }
}
