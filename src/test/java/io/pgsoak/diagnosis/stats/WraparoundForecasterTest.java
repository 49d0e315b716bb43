package io.pgsoak.diagnosis.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WraparoundForecasterTest {
    @TempDir
    Path directory;

    /** It is asked after each sample, and so also while the age is just over its limit. */
    @Test
    void anAgeThatFreezesKeepBringingDownNeverRunsOut() {
        try (Simulation simulation = new Simulation(directory, "workload.duration=forever", "alerts.window=20s")) {
            int[] seconds = {0};
            Simulation.Server server = unused -> {
                seconds[0] += 5;
                return List.of(
                        new Reading(Metric.XIDS_ASSIGNED.of(), 1000.0 * seconds[0]),
                        new Reading(Metric.FREEZE_MAX_AGE_XIDS.of(), 100_000),
                        new Reading(Metric.SERVER_AGE_XIDS.of(), 50_000 + 1000.0 * (seconds[0] % 60)));
            };
            for (int sample = 0; sample < 40; sample++) {
                Forecast forecast = simulation
                        .run(5, second -> 10, server)
                        .summary()
                        .forecasts()
                        .wraparound();
                if (sample > 12) {
                    assertThat(forecast.outlook()).as(forecast.text()).isEqualTo(Forecast.Outlook.NOT_IN_SIGHT);
                }
            }
        }
    }
}
