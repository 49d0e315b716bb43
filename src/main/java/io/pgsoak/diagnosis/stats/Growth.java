package io.pgsoak.diagnosis.stats;

import io.pgsoak.history.TrendSeries;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * How fast a level rises, for each second of load.
 *
 * @param slowest the least of its paces in the thirds of that time
 * @param fastest the greatest
 * @param latest the last
 * @param seconds the time over which it was measured
 */
public record Growth(double pace, double slowest, double fastest, double latest, double seconds) {
    public static final Growth NONE = new Growth(0, 0, 0, 0, 0);

    public static final int BLOCKS = 12;
    private static final int THIRD = BLOCKS / 3;

    /** Its growth in a range; empty if too little of it is known. */
    public static Optional<Growth> over(TrendSeries curve, double from, double to) {
        return through(curve.blocks(from, to, BLOCKS), to - from);
    }

    /** The same from the means of {@link #BLOCKS} blocks, which cover some seconds together. */
    public static Optional<Growth> through(double[] means, double seconds) {
        double block = seconds / BLOCKS;
        // Each third reaches to the first block of the next, so that growth in lumps falls into one of them.
        double[] paces = IntStream.range(0, 3)
                .mapToDouble(third -> pace(means, third * THIRD, Math.min(BLOCKS - 1, (third + 1) * THIRD)) / block)
                .toArray();
        if (Arrays.stream(paces).anyMatch(Double::isNaN)) {
            return Optional.empty();
        }
        return TheilSenFit.through(means)
                .map(line -> line.slope() / block)
                .map(pace -> new Growth(
                        pace, Math.min(pace, Stats.min(paces)), Math.max(pace, Stats.max(paces)), paces[2], seconds));
    }

    /**
     * Its growth of late: over the second half of the run, or over less, down to a shortest time, if its pace has clearly
     * changed within that.
     */
    public static Optional<Growth> lately(TrendSeries curve, double end, double shortestSeconds) {
        if (end < shortestSeconds) {
            return Optional.empty();
        }
        double longest = Math.max(shortestSeconds, end / 2);
        Optional<Growth> best = over(curve, end - longest, end);
        for (double seconds = longest / 2; seconds >= shortestSeconds && best.isPresent(); seconds /= 2) {
            Growth longer = best.get();
            best = over(curve, end - seconds, end)
                    .filter(shorter -> shorter.departsFrom(longer))
                    .or(() -> Optional.of(longer));
        }
        return best;
    }

    /** By how much it rose in all. */
    public double amount() {
        return pace * seconds;
    }

    /** Whether it rose in each third. */
    public boolean isSteady() {
        return slowest > 0;
    }

    /** Whether it rose in each third, and not much less in the last. */
    public boolean isNotSlowing() {
        return isSteady() && latest >= 0.7 * pace;
    }

    private boolean departsFrom(Growth longer) {
        boolean faster = isSteady() && slowest > 1.5 * longer.pace && slowest > fastest / 3;
        // A short lull says nothing, since files grow in lumps.
        boolean slower = seconds >= longer.seconds / 4 && fastest < longer.pace / 2;
        return faster || slower;
    }

    /** From the first known value in a range of them to the last. */
    private static double pace(double[] values, int first, int last) {
        int[] known = IntStream.rangeClosed(first, last)
                .filter(i -> !Double.isNaN(values[i]))
                .toArray();
        return known.length < 2
                ? Double.NaN
                : (values[known[known.length - 1]] - values[known[0]]) / (known[known.length - 1] - known[0]);
    }
}
