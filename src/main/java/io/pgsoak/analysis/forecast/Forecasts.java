package io.pgsoak.analysis.forecast;

import io.pgsoak.config.Terms;
import io.pgsoak.history.Course;

/** The three forecasts of a run. */
public record Forecasts(Forecast diskFull, Forecast wraparound, Forecast throughputFloor) {
    public static Forecasts of(Course course, Terms terms) {
        return new Forecasts(
                new DiskOutlook(course, terms).forecast(),
                new FreezeOutlook(course, terms).forecast(),
                FloorOutlook.forecast(course, terms));
    }

    /** No forecast rests on less than this many seconds. */
    static double shortestBasis(Terms terms) {
        return Math.max(40, 2.0 * (double) terms.window().toSeconds());
    }
}
