package io.pgsoak.history;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.testing.Simulation;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RollupTest {
    private static final List<String> SOURCES = List.of(Frame.LOAD, "server");
    private static final SeriesKey LEVEL = Metric.CLIENTS_CONNECTED.of();
    private static final SeriesKey LATENCY = Metric.TRANSACTION_SERVICE_SECONDS.of();

    /** Its value is whole, so that sums are exact in whatever order they are taken. */
    record Step(int secondsLater, String source, int value) {}

    @Property(seed = "1", tries = 200)
    void eachMinuteAndHourHoldsExactlyItsOwnSeconds(
            @ForAll("steps") List<Step> steps, @ForAll("coarse") Resolution resolution) {
        List<Frame> seconds = frames(steps);
        Map<List<?>, List<Frame>> expected = seconds.stream()
                .collect(groupingBy(
                        frame -> List.of(frame.source(), Resolution.floor(frame.start(), resolution.length()))));

        List<Frame> rolledUp = closeAll(seconds).stream()
                .filter(frame -> frame.resolution() == resolution)
                .toList();

        assertThat(rolledUp)
                .<List<?>>map(frame -> List.of(frame.source(), frame.start()))
                .containsExactlyInAnyOrderElementsOf(expected.keySet());
        for (Frame frame : rolledUp) {
            List<Frame> own = expected.get(List.of(frame.source(), frame.start()));
            double[] values = own.stream()
                    .mapToDouble(second -> second.values().get(LEVEL).sum())
                    .toArray();
            DoubleSummaryStatistics all = Arrays.stream(values).summaryStatistics();
            assertThat(frame.values().get(LEVEL))
                    .isEqualTo(new Bucket(
                            values.length,
                            all.getSum(),
                            Arrays.stream(values).map(value -> value * value).sum(),
                            all.getMin(),
                            all.getMax(),
                            values[0],
                            values[values.length - 1]));
            assertThat(frame.latencies().get(LATENCY).count()).isEqualTo((long) all.getSum());
            assertThat(frame.latencies().get(LATENCY).percentileMillis(100))
                    .isEqualTo(own.stream()
                            .mapToDouble(
                                    second -> second.latencies().get(LATENCY).percentileMillis(100))
                            .max()
                            .orElseThrow());
        }
    }

    @Property(seed = "2", tries = 200)
    void nothingIsClosedBeforeItsTimeIsOver(@ForAll("steps") List<Step> steps) {
        Rollup rollup = new Rollup();
        for (Frame second : frames(steps)) {
            assertThat(rollup.add(second)).allSatisfy(closed -> {
                assertThat(closed.source()).isEqualTo(second.source());
                assertThat(closed.start().plus(closed.resolution().length())).isBeforeOrEqualTo(second.start());
            });
        }
    }

    @Provide
    Arbitrary<List<Step>> steps() {
        Arbitrary<Integer> later = Arbitraries.oneOf(
                Arbitraries.just(1),
                Arbitraries.integers().between(1, 61),
                Arbitraries.integers().between(1, 7300));
        return Combinators.combine(
                        later, Arbitraries.of(SOURCES), Arbitraries.integers().between(0, 100_000))
                .as(Step::new)
                .list()
                .ofMaxSize(60);
    }

    @Provide
    Arbitrary<Resolution> coarse() {
        return Arbitraries.of(Resolution.MINUTE, Resolution.HOUR);
    }

    private static List<Frame> frames(List<Step> steps) {
        List<Frame> frames = new ArrayList<>();
        Instant at = Simulation.START;
        for (Step step : steps) {
            at = at.plusSeconds(step.secondsLater());
            frames.add(frame(step.source(), at, step.value()));
        }
        return frames;
    }

    private static Frame frame(String source, Instant at, int value) {
        return new Frame(
                source,
                Resolution.RAW,
                at,
                Map.of(LEVEL, Bucket.ofLevel(value)),
                Map.of(LATENCY, Simulation.latency(value, value)));
    }

    /** A much later frame closes the last minute. The next closes that one's minute, and so the last hour. */
    private static List<Frame> closeAll(List<Frame> seconds) {
        Instant later = Simulation.START.plus(Duration.ofDays(365));
        Stream<Frame> closers = SOURCES.stream()
                .flatMap(source -> Stream.of(frame(source, later, 0), frame(source, later.plusSeconds(60), 0)));
        Rollup rollup = new Rollup();
        List<Frame> closed = new ArrayList<>();
        Stream.concat(seconds.stream(), closers).forEachOrdered(frame -> closed.addAll(rollup.add(frame)));
        closed.removeIf(frame -> !frame.start().isBefore(later));
        return closed;
    }
}
