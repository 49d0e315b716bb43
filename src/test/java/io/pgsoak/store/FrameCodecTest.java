package io.pgsoak.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.HdrHistogram.Histogram;

class FrameCodecTest {
    /** So many that their numbers take one byte and two. Values come first, then latencies. */
    private static final List<SeriesKey> KEYS = IntStream.range(0, 300)
            .mapToObj(number -> (number < 200 ? Metric.DEAD_ROWS : Metric.TRANSACTION_LATENCY_SECONDS).of("s" + number))
            .toList();

    @Property(seed = "1", tries = 300)
    void aFrameIsReadAsItWasWritten(@ForAll("frames") Frame frame) {
        Frame read = decode(frame, KEYS.toArray(SeriesKey[]::new));

        assertThat(read.values()).isEqualTo(frame.values());
        assertThat(counts(read)).isEqualTo(counts(frame));
    }

    @Property(seed = "2", tries = 300)
    void seriesThatAreNotWantedAreSkipped(@ForAll("frames") Frame frame, @ForAll("wanted") List<Boolean> wanted) {
        SeriesKey[] keys = IntStream.range(0, wanted.size())
                .mapToObj(number -> wanted.get(number) ? KEYS.get(number) : null)
                .toArray(SeriesKey[]::new);
        List<SeriesKey> kept = Stream.of(keys).toList();

        Frame read = decode(frame, keys);

        assertThat(read.values()).isEqualTo(Maps.filterKeys(frame.values(), kept::contains));
        assertThat(counts(read)).isEqualTo(Maps.filterKeys(counts(frame), kept::contains));
    }

    @Property(seed = "3", tries = 300)
    void itsSeriesAreListedWithoutDecodingThem(@ForAll("frames") Frame frame) {
        assertThat(FrameCodec.numbers(FrameCodec.encode(frame, KEYS::indexOf)))
                .map(KEYS::get)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.concat(frame.values().keySet().stream(), frame.latencies().keySet().stream())
                                .toList());
    }

    @Provide
    Arbitrary<Frame> frames() {
        Arbitrary<Double> numbers = Arbitraries.oneOf(
                Arbitraries.longs().map(Long::doubleValue),
                Arbitraries.doubles().ofScale(9),
                // Where a field grows by a byte, or stops being written as a whole number.
                Arbitraries.of(63.0, 64.0, 8191.0, 8192.0, 0x1p53 - 1, 0x1p53, 0x1p53 + 2, Double.POSITIVE_INFINITY));
        Arbitrary<Double> weights = Arbitraries.doubles().between(0.001, 86_400).ofScale(3);
        Arbitrary<Bucket> buckets = Arbitraries.oneOf(
                numbers.map(Bucket::ofLevel),
                Combinators.combine(numbers, weights).as(Bucket::ofIncrease),
                Combinators.combine(weights, numbers, numbers, numbers, numbers, numbers, numbers)
                        .as(Bucket::new));
        Arbitrary<Latency> latencies = Arbitraries.longs()
                .between(0, 3_600_000_000L)
                .list()
                .ofMaxSize(20)
                .map(times -> {
                    Histogram micros = new Histogram(Latency.SIGNIFICANT_DIGITS);
                    times.forEach(micros::recordValue);
                    return Latency.ofMicros(micros);
                });
        return Combinators.combine(
                        Arbitraries.maps(Arbitraries.of(KEYS.subList(0, 200)), buckets)
                                .ofMaxSize(20),
                        Arbitraries.maps(Arbitraries.of(KEYS.subList(200, 300)), latencies)
                                .ofMaxSize(3))
                .as((values, times) -> new Frame(Frame.LOAD, Resolution.RAW, Instant.EPOCH, values, times));
    }

    @Provide
    Arbitrary<List<Boolean>> wanted() {
        return Arbitraries.of(true, false).list().ofMinSize(150).ofMaxSize(KEYS.size());
    }

    private static Frame decode(Frame frame, SeriesKey[] wanted) {
        return FrameCodec.decode(
                frame.source(), frame.resolution(), frame.start(), FrameCodec.encode(frame, KEYS::indexOf), wanted);
    }

    private static Map<SeriesKey, Map<Long, Long>> counts(Frame frame) {
        return Maps.transformValues(frame.latencies(), latency -> {
            Map<Long, Long> counts = new HashMap<>();
            latency.replay(counts::put);
            return counts;
        });
    }
}
