package io.pgsoak.diagnosis.projection;

import java.util.function.DoubleUnaryOperator;

/** What it means for a size to level off, be it projected or measured. */
public final class Levelling {
    /** A straight line has a quarter of its growth in the last quarter. */
    private static final double OF_GROWTH = 0.1;

    private static final double OF_SIZE = 0.02;
    private static final double MIN_BYTES = 2 * Pass.PAGE_BYTES;
    private static final double MAX_BYTES = 4 << 20;

    private Levelling() {}

    /**
     * Whether the last quarter of a time adds under a tenth of all growth, or next to nothing. It compares the means of two
     * eighths, so that a size that rises and falls counts as level.
     */
    public static boolean levelsOff(DoubleUnaryOperator bytes, double seconds) {
        Level size = bytes::applyAsDouble;
        double late = size.mean(0.875 * seconds, seconds);
        double added = late - size.mean(0.625 * seconds, 0.75 * seconds);
        double negligible = Math.max(MIN_BYTES, Math.min(MAX_BYTES, OF_SIZE * late));
        return added <= Math.max(negligible, OF_GROWTH * (late - size.at(0)));
    }
}
