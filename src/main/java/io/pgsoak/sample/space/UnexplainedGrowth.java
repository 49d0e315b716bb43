package io.pgsoak.sample.space;

/**
 * The growth of a relation whose bloat cannot be measured, beyond what its table's growth explains. A file keeps the size
 * of its fullest moment, so only a new peak of the table explains any. And only rows that replace others can leave bloat
 * behind, so a table that is only added to explains all.
 */
final class UnexplainedGrowth {
    /** The time over which the share of writes that replace rows is averaged. */
    private static final double MEMORY_SECONDS = 600;

    /** No kind of index needs more than this many times its table's live bytes. */
    private static final double MAX_INDEX_RATIO = 20;

    private double bytes;
    private double lastSize = Double.NaN;
    private double peakRows;
    private double peakLiveBytes;
    private double written;
    private double added;

    UnexplainedGrowth(double bytes) {
        this.bytes = bytes;
    }

    double bytes() {
        return bytes;
    }

    /**
     * Takes a sample, and the rows that were written in the seconds since the last.
     *
     * @param liveBytes the table's; 0 if they are not known
     */
    void add(double size, double rows, double liveBytes, double writes, double seconds) {
        if (!Double.isNaN(lastSize)) {
            double kept = Math.exp(-seconds / MEMORY_SECONDS);
            written = kept * written + writes;
            added = kept * added + Math.max(0, rows - peakRows);
            double replacing = written == 0 ? 1 : Math.max(0, 1 - added / written);
            double tableGrowth =
                    Math.max(growth(peakRows, rows), peakLiveBytes == 0 ? 0 : growth(peakLiveBytes, liveBytes));
            double explained = tableGrowth * (liveBytes == 0 ? size : Math.min(size, MAX_INDEX_RATIO * liveBytes));
            bytes = Math.max(0, Math.min(size, bytes + replacing * (size - lastSize - explained)));
        }
        lastSize = size;
        peakRows = Math.max(peakRows, rows);
        peakLiveBytes = Math.max(peakLiveBytes, liveBytes);
    }

    /** The share of a value that is above its peak so far. */
    private static double growth(double peak, double value) {
        return value > peak ? 1 - peak / value : 0;
    }
}
