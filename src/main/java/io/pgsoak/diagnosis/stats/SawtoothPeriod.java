package io.pgsoak.diagnosis.stats;

import java.util.Arrays;
import java.util.OptionalDouble;
import org.hipparchus.stat.StatUtils;
import org.hipparchus.stat.correlation.PearsonsCorrelation;

/** Finds the length of a sawtooth, from the autocorrelation of evenly spaced values. */
public final class SawtoothPeriod {
    private static final double MIN_CORRELATION = 0.4;
    private static final double MIN_CYCLES = 2.5;
    private static final int MIN_VALUES = 12;
    /** More values than this are averaged in groups, since the work grows with their square. */
    private static final int MAX_VALUES = 600;

    private SawtoothPeriod() {}

    /** The period, in values: the first lag at which they are like themselves again after having been unlike. */
    public static OptionalDouble of(double[] values) {
        if (values.length < MIN_VALUES) {
            return OptionalDouble.empty();
        }
        int group = (values.length + MAX_VALUES - 1) / MAX_VALUES;
        double[] means = new double[values.length / group];
        Arrays.setAll(means, i -> StatUtils.mean(values, i * group, group));
        // Chance alone gives a correlation of about one over the root of their number.
        double least = Math.max(MIN_CORRELATION, 3 / Math.sqrt(means.length));
        boolean unlike = false;
        int best = 0;
        double highest = least;
        for (int lag = 1; lag <= means.length / MIN_CYCLES; lag++) {
            double correlation = new PearsonsCorrelation()
                    .correlation(
                            Arrays.copyOf(means, means.length - lag), Arrays.copyOfRange(means, lag, means.length));
            if (correlation < 0 && best > 0) {
                break;
            }
            unlike |= correlation < 0;
            if (unlike && correlation > highest) {
                highest = correlation;
                best = lag;
            }
        }
        return best == 0 ? OptionalDouble.empty() : OptionalDouble.of(best * group);
    }
}
