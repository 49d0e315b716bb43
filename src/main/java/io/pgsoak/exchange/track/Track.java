package io.pgsoak.exchange.track;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.exchange.text.TimeColumn;
import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.List;

/** The throughput of one run, or of one thread of it: intervals of whole seconds, in order, at eight bytes each. */
public final class Track {
    /** Ten years. */
    public static final long LONGEST_SECONDS = 3650L * 86_400;

    private static final int CHUNK = 512;

    /** Takes intervals. */
    public interface Visitor {
        void interval(long start, int seconds, double rate);
    }

    private final int step;
    private final Budget budget;
    /** Each entry is its end, counted from the start, and its rate, which is NaN for unknown time. */
    private final List<long[]> chunks = new ArrayList<>();

    private int entries;
    private int intervals;
    private long start;
    private long end;

    /** Takes the usual length of its intervals, in seconds. */
    public Track(int step, Budget budget) {
        this.step = step;
        this.budget = budget;
    }

    /** Adds an interval. The time since the last one is unknown. */
    public void add(long from, int seconds, double rate) {
        checkArgument(seconds > 0 && (entries == 0 || from >= end), "intervals must be in order");
        if (entries == 0) {
            start = from;
        } else if (from > end) {
            append(from, Float.NaN);
        }
        append(from + seconds, (float) rate);
        intervals++;
    }

    public void forEach(Visitor visitor) {
        long from = start;
        for (int i = 0; i < entries; i++) {
            long entry = chunks.get(i / CHUNK)[i % CHUNK];
            long to = start + (entry >>> Integer.SIZE);
            float rate = Float.intBitsToFloat((int) entry);
            if (!Float.isNaN(rate)) {
                visitor.interval(from, (int) (to - from), rate);
            }
            from = to;
        }
    }

    public int step() {
        return step;
    }

    public int intervals() {
        return intervals;
    }

    public long start() {
        return start;
    }

    public long end() {
        return end;
    }

    /** Whether its times are dates. Otherwise they count from the start of the run, or from midnight. */
    public boolean isDated() {
        return (double) end >= TimeColumn.EARLIEST_EPOCH;
    }

    private void append(long to, float rate) {
        if (to - start > LONGEST_SECONDS) {
            throw SoakException.badInput("The input spans more than ten years.", "Check its times.");
        }
        budget.take();
        if (entries % CHUNK == 0) {
            chunks.add(new long[CHUNK]);
        }
        chunks.get(entries / CHUNK)[entries % CHUNK] =
                (to - start) << Integer.SIZE | Integer.toUnsignedLong(Float.floatToRawIntBits(rate));
        entries++;
        end = to;
    }
}
