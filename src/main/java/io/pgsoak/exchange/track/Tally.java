package io.pgsoak.exchange.track;

import static java.util.Objects.requireNonNullElseGet;

import io.pgsoak.model.Words;
import java.util.HashMap;
import java.util.Map;

/** Counts by the second, in any order, for logs in which a second without a row is one without a transaction. */
public final class Tally {
    private static final int CHUNK = 1024;

    private final Tracks tracks;
    private final Map<Long, int[]> chunks = new HashMap<>();
    private int[] current = new int[0];
    private long currentKey = Long.MIN_VALUE;
    private long first = Long.MAX_VALUE;
    private long last = Long.MIN_VALUE;

    public Tally(Tracks tracks) {
        this.tracks = tracks;
    }

    /** A count of 0 still shows that the run was going on. */
    public void add(long second, int count) {
        if (second < first || second > last) {
            first = Math.min(first, second);
            last = Math.max(last, second);
            if (Math.abs((double) second) > 1e11 || !tracks.budget().hasRoomFor(last - first + 1)) {
                throw tracks.lines()
                        .wrong(
                                "with this row's time the input has more than "
                                        + Words.count(Budget.MOST_INTERVALS, "interval"),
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

    /** Ends the run, whose intervals are seconds. Further counts begin another. */
    public void endRun() {
        endRun(1, 0);
    }

    /** Ends a run in which each count stands for an interval that begins {@code lead} seconds before its time. */
    public void endRun(int step, int lead) {
        if (first <= last) {
            Track track = tracks.begin(step);
            for (long second = first; second <= last; second += step) {
                long key = Math.floorDiv(second, CHUNK);
                if (key != currentKey || second == first) {
                    current = requireNonNullElseGet(chunks.remove(key), () -> new int[CHUNK]);
                    currentKey = key;
                }
                track.add(second - lead, step, current[Math.floorMod(second, CHUNK)] / (double) step);
            }
        }
        chunks.clear();
        currentKey = Long.MIN_VALUE;
        first = Long.MAX_VALUE;
        last = Long.MIN_VALUE;
    }
}
