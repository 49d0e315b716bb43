package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;

/** The bound on what one analysis holds in memory, over all its files. */
public final class MemoryBudget {
    /** Half a year of seconds, in 128 MB. */
    static final int MAX_INTERVALS = 16_000_000;

    static final int MAX_RUNS = 1000;

    /** So many intervals can have {@link ServiceFigures}, in another 48 MB. */
    public static final int MAX_SERVICE_INTERVALS = 4_000_000;

    private long intervals;
    private long serviceIntervals;
    private boolean serviceExceeded;

    /** Whether some {@link ServiceFigures} found no room, so that the rest tell only a part of the run. */
    public boolean isServiceExceeded() {
        return serviceExceeded;
    }

    /** For figures that are held only until they are in a track. Once some have not fitted, none do. */
    boolean admitsService(long more) {
        serviceExceeded |= serviceIntervals + more > MAX_SERVICE_INTERVALS;
        return !serviceExceeded;
    }

    boolean takeService(long more) {
        boolean admitted = admitsService(more);
        serviceIntervals += admitted ? more : 0;
        return admitted;
    }

    /** Whether so many more intervals fit. */
    boolean hasRoomFor(long more) {
        return intervals + more <= MAX_INTERVALS;
    }

    void take() {
        if (!hasRoomFor(1)) {
            throw SoakException.badInput(
                    "The input has more than " + Format.count(MAX_INTERVALS, "interval") + ".",
                    "Analyze a part at a time.");
        }
        intervals++;
    }
}
