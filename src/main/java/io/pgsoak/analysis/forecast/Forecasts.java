package io.pgsoak.analysis.forecast;

import io.pgsoak.config.Terms;
import io.pgsoak.history.Course;
import io.pgsoak.model.alert.Alert;
import java.util.List;

/** The three forecasts of a run. */
public record Forecasts(Forecast diskFull, Forecast wraparound, Forecast throughputFloor) {
    public static Forecasts of(Course course, Terms terms, List<Alert> firing) {
        return new Forecasts(
                new DiskOutlook(course, terms, firing).forecast(),
                new FreezeOutlook(course, terms).forecast(),
                FloorOutlook.forecast(course, terms));
    }

    /** No forecast rests on less than this many seconds. */
    static double shortestBasis(Terms terms) {
        return Math.max(40, 2.0 * (double) terms.window().toSeconds());
    }
}
