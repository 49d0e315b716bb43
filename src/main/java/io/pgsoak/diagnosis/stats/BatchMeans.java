package io.pgsoak.diagnosis.stats;

import java.util.Arrays;
import org.hipparchus.stat.StatUtils;
import org.jspecify.annotations.Nullable;

/**
 * The standard error of a figure that is taken over a time series. Neighbouring seconds are alike, so they are summed
 * into a few long batches; and as neighbouring batches can still be alike, those count for fewer than they are.
 */
public final class BatchMeans {
    private static final int BATCHES = 12;
    private static final int MIN_COUNT = 5;

    /** What a run is worth that does nothing but drift. */
    private static final double MIN_EFFECTIVE = 3;

    private BatchMeans() {}

    /** The noise of the sum of some amounts over the sum of their weights; null for fewer than five of them. */
    public static Estimate.@Nullable Noise ofRatio(double[] amounts, double[] weights) {
        double weight = StatUtils.sum(weights);
        if (amounts.length < MIN_COUNT || weight <= 0) {
            return null;
        }
        double ratio = StatUtils.sum(amounts) / weight;
        int batches = Math.min(BATCHES, amounts.length);
        double[] residuals = new double[batches];
        for (int i = 0; i < amounts.length; i++) {
            residuals[i * batches / amounts.length] += (amounts[i] - ratio * weights[i]) * batches / weight;
        }
        double effective = effectiveCount(residuals);
        // Values that are alike also scatter less around their own mean than around the true one.
        double variance = StatUtils.sumSq(residuals) / batches / (effective - 1);
        return new Estimate.Noise(Math.sqrt(variance), effective);
    }

    /** The noise of one reading of a level, from how the level moves. */
    public static Estimate.@Nullable Noise ofLevel(double[] levels) {
        if (levels.length < MIN_COUNT) {
            return null;
        }
        double[] weights = new double[levels.length];
        Arrays.fill(weights, 1);
        Estimate.Noise ofMean = ofRatio(levels, weights);
        return ofMean == null ? null : new Estimate.Noise(Math.sqrt(StatUtils.variance(levels)), ofMean.freedom());
    }

    private static double effectiveCount(double[] residuals) {
        int count = residuals.length;
        double squares = StatUtils.sumSq(residuals);
        if (squares == 0) {
            return count;
        }
        double products = 0;
        for (int i = 1; i < count; i++) {
            products += residuals[i] * residuals[i - 1];
        }
        // In so short a series the autocorrelation comes out too low, by about (1 + 3r) / n.
        double seen = products / squares;
        double correlation = Math.max(0, seen + (1 + 3 * seen) / count);
        return Math.max(MIN_EFFECTIVE, count * (1 - correlation) / (1 + correlation));
    }
}
