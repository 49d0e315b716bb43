package io.pgsoak.diagnosis.stats;

/**
 * A lasting fall of throughput. Times are seconds of load.
 *
 * @param from where the interval begins that it is measured against
 * @param began where that interval ends
 * @param before the throughput there
 * @param after the throughput when it was found
 * @param blockSeconds the length of the blocks in whose means it shows
 */
public record ThroughputDrop(Shape shape, double from, double began, double before, double after, double blockSeconds) {
    /** How it fell. */
    public enum Shape {
        STEP,
        SLOPE
    }

    /** A loss of this share cannot wait for a window to pass. */
    public static final double COLLAPSE = 0.5;

    public boolean isCollapse() {
        return size() >= COLLAPSE;
    }

    /** The share of the throughput that was lost. */
    public double size() {
        return 1 - after / before;
    }
}
