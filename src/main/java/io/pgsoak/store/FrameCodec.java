package io.pgsoak.store;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Latency;
import io.pgsoak.model.SeriesKey;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A frame's values as bytes. Each series is its number, a shape and the shape's fields. Stored frames must stay
 * readable, so shapes may be added but never changed.
 *
 * <p>Whole numbers are unsigned LEB128. A field is {@code 2 * value} if its value is whole and not negative, and
 * otherwise 1 followed by a big-endian double.
 */
final class FrameCodec {
    /** One value of weight 1: the value. */
    private static final int LEVEL = 0;

    /** One increase: the amount, the seconds. */
    private static final int INCREASE = 1;

    /** Any bucket: weight, sum, sum of squares, min, max, first, last. */
    private static final int BUCKET = 2;

    /** A length, then that many bytes of a compressed HdrHistogram of microseconds. */
    private static final int HISTOGRAM = 3;

    private static final double MAX_WHOLE = 1L << 53;

    private FrameCodec() {}

    static byte[] encode(Frame frame, ToIntFunction<SeriesKey> numbers) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        frame.values().forEach((key, bucket) -> {
            putWhole(out, numbers.applyAsInt(key));
            if (bucket.equals(Bucket.ofLevel(bucket.sum()))) {
                putFields(out, LEVEL, bucket.sum());
            } else if (bucket.equals(Bucket.ofIncrease(bucket.sum(), bucket.weight()))) {
                putFields(out, INCREASE, bucket.sum(), bucket.weight());
            } else {
                putFields(
                        out,
                        BUCKET,
                        bucket.weight(),
                        bucket.sum(),
                        bucket.sumOfSquares(),
                        bucket.min(),
                        bucket.max(),
                        bucket.first(),
                        bucket.last());
            }
        });
        frame.latencies().forEach((key, latency) -> {
            byte[] encoded = latency.encode();
            putWhole(out, numbers.applyAsInt(key));
            putFields(out, HISTOGRAM);
            putWhole(out, encoded.length);
            out.writeBytes(encoded);
        });
        return out.toByteArray();
    }

    /** Decodes the series that {@code wanted} has under their numbers, and skips the rest. Numbers with the same key add up. */
    static Frame decode(
            String source, Resolution resolution, Instant start, byte[] data, @Nullable SeriesKey[] wanted) {
        Map<SeriesKey, Bucket> values = new HashMap<>();
        Map<SeriesKey, Latency> latencies = new HashMap<>();
        ByteBuffer in = ByteBuffer.wrap(data);
        while (in.hasRemaining()) {
            int number = (int) whole(in);
            SeriesKey key = number < wanted.length ? wanted[number] : null;
            int shape = in.get();
            if (shape == HISTOGRAM) {
                int length = (int) whole(in);
                int from = in.position();
                in.position(from + length);
                if (key != null) {
                    latencies.put(key, Latency.decode(Arrays.copyOfRange(data, from, from + length)));
                }
            } else if (key != null) {
                values.merge(key, bucket(shape, in), Bucket::alongside);
            } else {
                skip(shape, in);
            }
        }
        return new Frame(source, resolution, start, values, latencies);
    }

    /** The numbers of the series in a frame. */
    static List<Integer> numbers(byte[] data) {
        List<Integer> numbers = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(data); in.hasRemaining(); ) {
            numbers.add((int) whole(in));
            int shape = in.get();
            if (shape == HISTOGRAM) {
                int length = (int) whole(in);
                in.position(in.position() + length);
            } else {
                skip(shape, in);
            }
        }
        return numbers;
    }

    private static Bucket bucket(int shape, ByteBuffer in) {
        return switch (shape) {
            case LEVEL -> Bucket.ofLevel(field(in));
            case INCREASE -> Bucket.ofIncrease(field(in), field(in));
            case BUCKET -> new Bucket(field(in), field(in), field(in), field(in), field(in), field(in), field(in));
            default -> throw new IllegalArgumentException("unknown shape " + shape);
        };
    }

    private static void skip(int shape, ByteBuffer in) {
        for (int fields = shape == BUCKET ? 7 : shape == INCREASE ? 2 : 1; fields > 0; fields--) {
            if (whole(in) == 1) {
                in.position(in.position() + Double.BYTES);
            }
        }
    }

    private static void putFields(ByteArrayOutputStream out, int shape, double... fields) {
        out.write(shape);
        for (double value : fields) {
            if (value >= 0 && value <= MAX_WHOLE && value == Math.rint(value)) {
                putWhole(out, 2 * (long) value);
            } else {
                putWhole(out, 1);
                out.writeBytes(
                        ByteBuffer.allocate(Double.BYTES).putDouble(value).array());
            }
        }
    }

    private static double field(ByteBuffer in) {
        long tag = whole(in);
        return tag == 1 ? in.getDouble() : (double) (tag >> 1);
    }

    private static void putWhole(ByteArrayOutputStream out, long value) {
        long rest = value;
        for (; rest >= 0x80; rest >>>= 7) {
            out.write((int) (rest & 0x7F) | 0x80);
        }
        out.write((int) rest);
    }

    private static long whole(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (long) (next & 0x7F) << shift;
            if (next >= 0) {
                return value;
            }
        }
    }
}
