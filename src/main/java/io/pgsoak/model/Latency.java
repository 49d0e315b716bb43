package io.pgsoak.model;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.zip.DataFormatException;
import org.HdrHistogram.Histogram;

/** An immutable HdrHistogram of times. Its values are exact to within 1%. */
public final class Latency {
    public static final int SIGNIFICANT_DIGITS = 2;
    public static final Latency NONE = new Latency(new Histogram(SIGNIFICANT_DIGITS));

    private final Histogram micros;

    private Latency(Histogram micros) {
        this.micros = micros;
    }

    /** A copy of a histogram of microseconds. */
    public static Latency ofMicros(Histogram micros) {
        Histogram copy = new Histogram(SIGNIFICANT_DIGITS);
        copy.add(micros);
        return new Latency(copy);
    }

    public static Latency decode(byte[] encoded) {
        try {
            return new Latency(Histogram.decodeFromCompressedByteBuffer(ByteBuffer.wrap(encoded), 0));
        } catch (DataFormatException e) {
            throw new IllegalArgumentException("not a histogram", e);
        }
    }

    /** HdrHistogram's own compressed form. */
    public byte[] encode() {
        ByteBuffer buffer = ByteBuffer.allocate(micros.getNeededByteBufferCapacity());
        int length = micros.encodeIntoCompressedByteBuffer(buffer);
        return Arrays.copyOf(buffer.array(), length);
    }

    public long count() {
        return micros.getTotalCount();
    }

    public double totalSeconds() {
        // The histogram's own mean takes three times as long, since its iterator works out percentiles on the way.
        double sum = 0;
        long left = count();
        for (long value = micros.getMinValue(); left > 0; value = micros.nextNonEquivalentValue(value)) {
            long count = micros.getCountAtValue(value);
            if (count > 0) {
                sum += (double) micros.medianEquivalentValue(value) * (double) count;
                left -= count;
            }
        }
        return sum / 1e6;
    }

    /** The time within which that percentage finished; 100 gives the maximum. */
    public double percentileMillis(double percentile) {
        return micros.getValueAtPercentile(percentile) / 1000.0;
    }

    public void addTo(Histogram sumMicros) {
        sumMicros.add(micros);
    }

    /** Hears how many times were recorded at one value. */
    @FunctionalInterface
    public interface Tally {
        void add(long micros, long count);
    }

    /** Passes on the recorded times, from the shortest up. */
    public void replay(Tally tally) {
        for (var step : micros.recordedValues()) {
            tally.add(micros.medianEquivalentValue(step.getValueIteratedTo()), step.getCountAtValueIteratedTo());
        }
    }
}
