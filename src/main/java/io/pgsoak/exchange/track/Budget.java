package io.pgsoak.exchange.track;

import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;

/** The bound on what one analysis holds in memory, over all its files. */
public final class Budget {
    /** Half a year of seconds, in 128 MB. */
    public static final int MOST_INTERVALS = 16_000_000;

    public static final int MOST_RUNS = 1000;

    private long intervals;

    /** Whether so many more intervals fit. */
    boolean hasRoomFor(long more) {
        return intervals + more <= MOST_INTERVALS;
    }

    void take() {
        if (!hasRoomFor(1)) {
            throw SoakException.badInput(
                    "The input has more than " + Words.count(MOST_INTERVALS, "interval") + ".",
                    "Analyze a part at a time.");
        }
        intervals++;
    }
}
