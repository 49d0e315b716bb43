package io.pgsoak.store;

import io.pgsoak.fuzz.Subject;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.SoakException;
import java.nio.BufferUnderflowException;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** Stored frames, for the fuzzer. */
public final class FrameSubject {
    private static final SeriesKey[] KEYS = {
        Metric.CLIENTS_CONNECTED.of(),
        Metric.THROUGHPUT_TPS.of(),
        Metric.ZERO_SECONDS.of(),
        Metric.TRANSACTION_SERVICE_SECONDS.of()
    };

    private FrameSubject() {}

    public static Subject of() {
        Histogram micros = new Histogram(Latency.SIGNIFICANT_DIGITS);
        micros.recordValueWithCount(1500, 7);
        Frame frame = new Frame(
                Frame.LOAD,
                Resolution.RAW,
                Instant.EPOCH,
                new TreeMap<>(Map.of(
                        KEYS[0], Bucket.ofLevel(4),
                        KEYS[1], Bucket.ofIncrease(2.5, 1),
                        KEYS[2], new Bucket(60, 9, 81.5, 0, 3, 1, 2))),
                Map.of(KEYS[3], Latency.ofMicros(micros)));
        return new Subject(
                "frame", 100, List.of(FrameCodec.encode(frame, Arrays.asList(KEYS)::indexOf)), FrameSubject::decode);
    }

    /** It is the row's checksum that puts damage into words, so the codec is held only to time and memory. */
    private static void decode(byte[] bytes) {
        try {
            FrameCodec.decode(Frame.LOAD, Resolution.RAW, Instant.EPOCH, bytes, KEYS);
        } catch (BufferUnderflowException | IllegalArgumentException | IndexOutOfBoundsException e) {
            throw SoakException.badInput("It is no frame.", "");
        }
    }
}
