package io.pgsoak.report.analyze.input;

/** Adds up the {@link ServiceFigures} of the pieces of each of some intervals. A time that one piece lacks is unknown in the sum, and failures are known if any piece has them. */
final class ServiceSums {
    private static final int FIELDS = 3;

    private final float[] sums;

    ServiceSums(int intervals) {
        sums = new float[FIELDS * intervals];
        for (int interval = 0; interval < intervals; interval++) {
            sums[FIELDS * interval + 2] = Float.NaN;
        }
    }

    /** Takes a piece's means, and its counts. */
    void add(int interval, double transactions, ServiceFigures means, double failed) {
        addTotals(
                interval,
                transactions > 0 ? transactions * means.latencySeconds() : 0,
                transactions > 0 ? transactions * means.lagSeconds() : 0,
                failed);
    }

    void addTotals(int interval, double latencySeconds, double lagSeconds, double failed) {
        sums[FIELDS * interval] += (float) latencySeconds;
        sums[FIELDS * interval + 1] += (float) lagSeconds;
        if (!Double.isNaN(failed)) {
            float before = sums[FIELDS * interval + 2];
            sums[FIELDS * interval + 2] = (Float.isNaN(before) ? 0 : before) + (float) failed;
        }
    }

    /** Takes the transactions of all its pieces, and its length. */
    ServiceFigures get(int interval, double transactions, double seconds) {
        return new ServiceFigures(
                sums[FIELDS * interval] / transactions,
                sums[FIELDS * interval + 1] / transactions,
                sums[FIELDS * interval + 2] / seconds);
    }
}
