package io.pgsoak.report.analyze.input;

import static com.google.common.base.Preconditions.checkArgument;

import io.pgsoak.model.SoakException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The throughput of one run, or of one thread of it: intervals of whole seconds, in order, at eight bytes each, and twelve
 * more where the file has latency or failures.
 */
public final class ThroughputSeries {
    /** Ten years. */
    static final long MAX_SECONDS = 3650L * 86_400;

    private static final int CHUNK = 512;

    /** Takes intervals. */
    public interface Visitor {
        void interval(long start, int seconds, double rate, ServiceFigures service);
    }

    private final int step;
    private final MemoryBudget budget;
    /** Each entry is its end, counted from the start, and its rate, which is NaN for unknown time. */
    private final List<long[]> chunks = new ArrayList<>();

    /** By chunk, for those that have any: each entry's latency, lag and failures. */
    private final Map<Integer, float[]> serviceChunks = new HashMap<>();

    private final ScriptSums scripts = new ScriptSums();
    private @Nullable String abort;
    private double skipped;
    private int entries;
    private int intervals;
    private long start;
    private long end;

    /** Takes the usual length of its intervals, in seconds. */
    ThroughputSeries(int step, MemoryBudget budget) {
        this.step = step;
        this.budget = budget;
    }

    /** Adds an interval. The time since the last one is unknown. */
    void add(long from, int seconds, double rate, ServiceFigures service) {
        checkArgument(seconds > 0 && (entries == 0 || from >= end), "intervals must be in order");
        if (entries == 0) {
            start = from;
        } else if (from > end) {
            append(from, Float.NaN);
        }
        append(from + seconds, (float) rate);
        if (!service.isEmpty()) {
            // Tools write a latency of 0 for an interval in which nothing finished.
            setService(entries - 1, rate > 0 ? service : new ServiceFigures(Double.NaN, Double.NaN, service.failed()));
        }
        intervals++;
    }

    public void forEach(Visitor visitor) {
        long from = start;
        for (int i = 0; i < entries; i++) {
            long entry = chunks.get(i / CHUNK)[i % CHUNK];
            long to = start + (entry >>> Integer.SIZE);
            float rate = Float.intBitsToFloat((int) entry);
            if (!Float.isNaN(rate)) {
                visitor.interval(from, (int) (to - from), rate, service(i));
            }
            from = to;
        }
    }

    /** Empty unless the file tells scripts apart. */
    public ScriptSums scripts() {
        return scripts;
    }

    /** The line in which the tool said that it gave up; null if it did not. */
    public @Nullable String abort() {
        return abort;
    }

    /** The transactions that the tool never sent, because they were too late. */
    public double skipped() {
        return skipped;
    }

    /** The first such line counts, since it names the cause. */
    void abort(@Nullable String line) {
        abort = abort == null ? line : abort;
    }

    void skip(double transactions) {
        skipped += transactions;
    }

    boolean hasService() {
        return !serviceChunks.isEmpty();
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

    private ServiceFigures service(int entry) {
        float[] chunk = serviceChunks.get(entry / CHUNK);
        int at = 3 * (entry % CHUNK);
        return chunk == null || budget.isServiceExceeded()
                ? ServiceFigures.NONE
                : new ServiceFigures(chunk[at], chunk[at + 1], chunk[at + 2]);
    }

    private void setService(int entry, ServiceFigures service) {
        float[] chunk = serviceChunks.get(entry / CHUNK);
        if (chunk == null) {
            if (!budget.takeService(CHUNK)) {
                serviceChunks.clear();
                return;
            }
            chunk = new float[3 * CHUNK];
            Arrays.fill(chunk, Float.NaN);
            serviceChunks.put(entry / CHUNK, chunk);
        }
        int at = 3 * (entry % CHUNK);
        chunk[at] = (float) service.latencySeconds();
        chunk[at + 1] = (float) service.lagSeconds();
        chunk[at + 2] = (float) service.failed();
    }

    private void append(long to, float rate) {
        if (to - start > MAX_SECONDS) {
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
