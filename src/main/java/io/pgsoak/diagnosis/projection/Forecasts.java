package io.pgsoak.diagnosis.projection;

import io.pgsoak.config.VerdictSettings;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.diagnosis.stats.ThroughputFloorForecaster;
import io.pgsoak.diagnosis.stats.WraparoundForecaster;
import io.pgsoak.history.RunTrend;

/** The three forecasts of a run. */
public record Forecasts(Forecast diskFull, Forecast wraparound, Forecast throughputFloor) {
    public static Forecasts of(RunTrend trend, VerdictSettings verdictSettings, RunModel model) {
        // An age that is already past its limit and rising says more than the model, which does not know every cause.
        Forecast measured = new WraparoundForecaster(trend, verdictSettings).forecast();
        return new Forecasts(
                new DiskFullForecaster(trend, verdictSettings, model).forecast().asFarAsSeen(trend.seconds()),
                measured.outlook() == Forecast.Outlook.NOT_IN_SIGHT
                        ? model.wraparound().orElse(measured)
                        : measured,
                ThroughputFloorForecaster.forecast(trend, verdictSettings).asFarAsSeen(trend.seconds()));
    }
}
