package io.pgsoak.diagnosis.stats;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.hipparchus.stat.StatUtils;

/** Descriptive statistics of values that are not empty. */
public final class Stats {
    private Stats() {}

    public static double mean(double[] values) {
        return StatUtils.mean(values);
    }

    public static double median(double[] values) {
        double[] sorted = values.clone();
        Arrays.sort(sorted);
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }

    /** The median absolute deviation, scaled to be the standard deviation of normal noise. */
    static double medianDeviation(double[] values) {
        double median = median(values);
        return 1.4826
                * median(Arrays.stream(values)
                        .map(value -> Math.abs(value - median))
                        .toArray());
    }

    /**
     * The spread of a few values. Their median deviation can be tiny by chance, so their mean deviation, which a wild value
     * sways but little, is a floor for it.
     */
    static double scatter(double[] values) {
        double median = median(values);
        double meanDeviation =
                Arrays.stream(values).map(value -> Math.abs(value - median)).sum() / values.length;
        return Math.max(medianDeviation(values), 1.2533 * meanDeviation);
    }

    /** Whether any value is below a share of the one before it. */
    public static boolean hasFallen(double[] values, double toShare) {
        return IntStream.range(1, values.length).anyMatch(i -> values[i] < toShare * values[i - 1]);
    }

    public static double min(double[] values) {
        return StatUtils.min(values);
    }

    public static double max(double[] values) {
        return StatUtils.max(values);
    }

    /** Each value as the mean of a number of values around it. */
    public static double[] smoothed(double[] values, int width) {
        int taken = Math.min(width, values.length);
        double[] means = new double[values.length];
        Arrays.setAll(
                means, i -> StatUtils.mean(values, Math.max(0, Math.min(values.length - taken, i - taken / 2)), taken));
        return means;
    }

    /** The coefficient of variation, or 0 where the mean is 0. */
    public static double variation(double[] values) {
        double mean = mean(values);
        return mean == 0 ? 0 : Math.sqrt(StatUtils.populationVariance(values, mean)) / mean;
    }

    /**
     * The variation of rates, each over some seconds, beyond what chance alone gives. Independent arrivals have a variance equal to their mean,
     * so at one transaction a second a variation of 100% means nothing. A few counts can exceed that by chance too, so
     * five standard errors are allowed on top.
     */
    public static double excessVariation(double[] rates, double seconds) {
        double mean = mean(rates) * seconds;
        double variation = variation(rates);
        if (mean == 0) {
            return 0;
        }
        double byChance = (1 + 5 * Math.sqrt((2 + 1 / mean) / rates.length)) / mean;
        return Math.sqrt(Math.max(0, variation * variation - byChance));
    }

    /** The relative change from the median of the first third to that of the last; 0 for fewer than three values. */
    public static double drift(double[] values) {
        int third = values.length / 3;
        if (third == 0) {
            return 0;
        }
        double early = median(Arrays.copyOfRange(values, 0, third));
        double late = median(Arrays.copyOfRange(values, values.length - third, values.length));
        return early == 0 ? 0 : late / early - 1;
    }
}
