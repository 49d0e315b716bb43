package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.projection.Range.Bound;

/**
 * How the size of a heap or an index follows from its table's rows. A file never shrinks, so its size is the most that it
 * has ever needed.
 *
 * @param spareBytes room that it fills before it grows
 * @param rowBytes what each further live row takes
 * @param settling what it has yet to grow by as its pages fall into the disorder of long use
 * @param drift what it grows by whatever vacuum does
 * @param scattered whether writes go to all of it, and not to its newest pages alone
 */
record Space(
        String name,
        double bytes,
        double spareBytes,
        Range rowBytes,
        DeadRows deadRows,
        Settling settling,
        Drift drift,
        boolean scattered) {
    /**
     * The room that dead rows take.
     *
     * @param peak the most that its size has room for
     * @param bytes what the next one takes
     * @param reach all further ones take no more than so many of that would, since pruning frees room that updates use again
     * @param leastBytes what each takes all the same
     */
    record DeadRows(double peak, Range bytes, Range reach, double leastBytes) {
        double bytesBeyondPeak(double rows, Bound bound) {
            double more = rows - peak;
            double each = bytes.at(bound);
            double scale = reach.at(bound);
            if (more <= 0 || Double.isInfinite(scale) || each <= leastBytes) {
                return each * more;
            }
            // The integral of a cost that falls with the square of the rows.
            return leastBytes * more + (each - leastBytes) * scale * more / (scale + more);
        }
    }

    /** Growth that ends. After {@code seconds} of load, about two thirds of it are done. */
    record Settling(Range bytes, double seconds) {
        static final Settling NONE = new Settling(Range.ZERO, 1);
    }

    /**
     * Growth that goes on, in bytes a second.
     *
     * @param isLive whether rows are getting wider; otherwise vacuum cannot give the room back, as in a sparse index
     */
    record Drift(Range bytes, boolean isLive) {
        static final Drift NONE = new Drift(Range.ZERO, false);
    }

    /** What it needs with so many more live rows and so many dead ones, after some seconds of the measured load. */
    double needed(double moreRows, double dead, double seconds, Bound bound) {
        double settled = settling.bytes.at(bound);
        return bytes
                - spareBytes
                + rowBytes.at(bound) * moreRows
                + deadRows.bytesBeyondPeak(dead, bound)
                + (settled == 0 ? 0 : -settled * Math.expm1(-seconds / settling.seconds))
                + drift.bytes.at(bound) * seconds;
    }

    Space rebuilt() {
        return drift.isLive
                ? this
                : new Space(name, bytes, spareBytes, rowBytes, deadRows, settling, Drift.NONE, scattered);
    }
}
