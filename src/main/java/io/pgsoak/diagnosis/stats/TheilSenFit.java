package io.pgsoak.diagnosis.stats;

import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A Theil–Sen line through evenly spaced values: its slope is the median of the slopes of all pairs, so a few wild values
 * do not tilt it.
 *
 * @param start its level at the first value
 * @param slope its change from one value to the next
 * @param scatter how far the values lie from it, as a standard deviation
 * @param concordance Mann–Kendall's tau: 1 if every value is above all before it, -1 if below
 */
public record TheilSenFit(double start, double slope, double scatter, double concordance) {
    /** Values that are NaN are left out. There is no line through fewer than four. */
    public static Optional<TheilSenFit> through(double[] values) {
        int[] known = IntStream.range(0, values.length)
                .filter(i -> !Double.isNaN(values[i]))
                .toArray();
        if (known.length < 4) {
            return Optional.empty();
        }
        double[] slopes = new double[known.length * (known.length - 1) / 2];
        int pairs = 0;
        for (int later = 1; later < known.length; later++) {
            for (int earlier = 0; earlier < later; earlier++) {
                slopes[pairs++] = (values[known[later]] - values[known[earlier]]) / (known[later] - known[earlier]);
            }
        }
        double slope = Stats.median(slopes);
        double[] levels =
                Arrays.stream(known).mapToDouble(i -> values[i] - slope * i).toArray();
        return Optional.of(new TheilSenFit(
                Stats.median(levels),
                slope,
                Stats.scatter(levels),
                Arrays.stream(slopes).map(Math::signum).sum() / pairs));
    }

    double at(double index) {
        return start + slope * index;
    }
}
