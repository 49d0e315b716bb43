package io.pgsoak.diagnosis.stats;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import java.util.List;

/** The three forecasts of a run. */
public record Forecasts(Forecast diskFull, Forecast wraparound, Forecast throughputFloor) {
    public static Forecasts of(RunTrend trend, VerdictSettings verdictSettings, List<Alert> firing) {
        return new Forecasts(
                new DiskFullForecaster(trend, verdictSettings, firing).forecast(),
                new WraparoundForecaster(trend, verdictSettings).forecast(),
                ThroughputFloorForecaster.forecast(trend, verdictSettings));
    }

    /** No forecast rests on less than this many seconds. */
    static double shortestBasis(VerdictSettings verdictSettings) {
        return Math.max(40, 2.0 * (double) verdictSettings.window().toSeconds());
    }
}
