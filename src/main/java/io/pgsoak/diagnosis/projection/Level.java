package io.pgsoak.diagnosis.projection;

import io.pgsoak.diagnosis.stats.Growth;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.diagnosis.stats.TheilSenFit;
import io.pgsoak.history.TrendSeries;
import java.util.Arrays;

/** A size or a count, by the seconds of load. */
interface Level {
    int POINTS_A_BLOCK = 4;

    double at(double second);

    /** One that was never read is 0. */
    static Level of(TrendSeries curve) {
        return curve.isEmpty() ? second -> 0 : curve::at;
    }

    default Level plus(double factor, Level other) {
        return second -> at(second) + factor * other.at(second);
    }

    default double mean(double from, double to) {
        return Stats.mean(points(from, to, POINTS_A_BLOCK * POINTS_A_BLOCK));
    }

    /** Evenly spaced. */
    default double[] points(double from, double to, int count) {
        double[] points = new double[count];
        Arrays.setAll(points, i -> at(from + (to - from) * (i + 0.5) / count));
        return points;
    }

    default double[] blocks(double from, double to) {
        double[] points = points(from, to, Growth.BLOCKS * POINTS_A_BLOCK);
        double[] means = new double[Growth.BLOCKS];
        Arrays.setAll(means, i -> Stats.mean(Arrays.copyOfRange(points, i * POINTS_A_BLOCK, (i + 1) * POINTS_A_BLOCK)));
        return means;
    }

    default Growth growth(double from, double to) {
        return Growth.through(blocks(from, to), to - from).orElse(Growth.NONE);
    }

    /** How far it lies from its line, as a standard deviation. */
    default double scatter(double from, double to) {
        return TheilSenFit.through(points(from, to, Growth.BLOCKS * 2))
                .map(TheilSenFit::scatter)
                .orElse(0.0);
    }
}
