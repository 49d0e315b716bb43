package io.pgsoak.report.analyze.input;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.pgsoak.model.Format;
import java.util.HashMap;
import java.util.Map;

/** Counts by the second, in any order, for logs in which a second without a row is one without a transaction. */
public final class PerSecondCounter {
    private static final int CHUNK = 1024;
    private static final ServiceSums NO_SUMS = new ServiceSums(CHUNK);

    private final FileSeries fileSeries;
    private final Map<Long, int[]> chunks = new HashMap<>();
    private int[] current = new int[0];
    private long currentKey = Long.MIN_VALUE;
    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;
    private final Map<Long, ServiceSums> serviceChunks = new HashMap<>();

    // The rows of one second are added up here first, since a float would lose the last of very many.
    private long openSecond = Long.MIN_VALUE;
    private double latencySeconds;
    private double lagSeconds;
    private double failed;

    private boolean hasLatency;
    private boolean hasLag;
    private boolean hasFailed;
    private double skipped;
    private ScriptSums scripts = new ScriptSums();

    public PerSecondCounter(FileSeries fileSeries) {
        this.fileSeries = fileSeries;
    }

    /** Counts transactions that finished, with the sums of their times, which are NaN where a row has none. */
    public void add(long second, int count, double latencySum, double lagSum) {
        count(second, count);
        if (latencySum >= 0) {
            latencySeconds += latencySum;
            hasLatency = true;
        }
        if (lagSum >= 0) {
            lagSeconds += lagSum;
            hasLag = true;
        }
    }

    /** Counts failures. A count of 0 shows that the file would tell of them. */
    public void fail(long second, int count) {
        count(second, 0);
        failed += count;
        hasFailed = true;
    }

    /** Those of the present run, for a log that tells scripts apart. */
    public ScriptSums scripts() {
        return scripts;
    }

    /** Counts a transaction that the tool never sent. */
    public void skip(long second) {
        count(second, 0);
        skipped++;
    }

    /** A count of 0 still shows that the run was going on. */
    private void count(long second, int count) {
        if (second != openSecond) {
            closeSecond();
            openSecond = second;
        }
        if (second < first || second > last) {
            first = Math.min(first, second);
            last = Math.max(last, second);
            if (Math.abs((double) second) > 1e11 || !fileSeries.budget().hasRoomFor(last - first + 1)) {
                throw fileSeries
                        .lines()
                        .wrong(
                                "with this row's time the input has more than "
                                        + Format.count(MemoryBudget.MAX_INTERVALS, "interval"),
                                "Check that line, or analyze a part at a time.");
            }
        }
        long key = Math.floorDiv(second, CHUNK);
        if (key != currentKey) {
            current = chunks.computeIfAbsent(key, unused -> new int[CHUNK]);
            currentKey = key;
        }
        int slot = Math.floorMod(second, CHUNK);
        current[slot] = (int) Math.min(Integer.MAX_VALUE, (long) current[slot] + count);
    }

    private void closeSecond() {
        if (latencySeconds + lagSeconds + failed > 0
                && fileSeries.budget().admitsService((serviceChunks.size() + 1L) * CHUNK)) {
            serviceChunks
                    .computeIfAbsent(Math.floorDiv(openSecond, CHUNK), unused -> new ServiceSums(CHUNK))
                    .addTotals(Math.floorMod(openSecond, CHUNK), latencySeconds, lagSeconds, failed);
        }
        latencySeconds = 0;
        lagSeconds = 0;
        failed = 0;
    }

    /** Ends the run, whose intervals are seconds. Further counts begin another. */
    public void endRun() {
        endRun(1, 0);
    }

    /** Ends a run in which each count stands for an interval that begins {@code lead} seconds before its time. */
    public void endRun(int step, int lead) {
        closeSecond();
        if (first <= last) {
            ThroughputSeries series = fileSeries.begin(step);
            series.skip(skipped);
            series.scripts().add(scripts);
            ServiceSums sums = NO_SUMS;
            for (long second = first; second <= last; second += step) {
                long key = Math.floorDiv(second, CHUNK);
                if (key != currentKey || second == first) {
                    current = requireNonNullElseGet(chunks.remove(key), () -> new int[CHUNK]);
                    sums = requireNonNullElse(serviceChunks.remove(key), NO_SUMS);
                    currentKey = key;
                }
                int slot = Math.floorMod(second, CHUNK);
                ServiceFigures service = sums.get(slot, current[slot], step);
                double failures = Double.isNaN(service.failed()) ? 0 : service.failed();
                series.add(
                        second - lead,
                        step,
                        current[slot] / (double) step,
                        new ServiceFigures(
                                hasLatency ? service.latencySeconds() : Double.NaN,
                                hasLag ? service.lagSeconds() : Double.NaN,
                                hasFailed ? failures : Double.NaN));
            }
        }
        chunks.clear();
        serviceChunks.clear();
        hasLatency = false;
        hasLag = false;
        hasFailed = false;
        skipped = 0;
        scripts = new ScriptSums();
        currentKey = Long.MIN_VALUE;
        first = Long.MAX_VALUE;
        last = Long.MIN_VALUE;
    }
}
