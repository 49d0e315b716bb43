package io.pgsoak.report.text;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The summary leads with its answer, and says nothing that does not bear on it. */
class WordsTest {
    @TempDir
    Path directory;

    @Test
    void aVerdictOnAServerThatIsDownSaysThatAndNoMore() {
        try (Simulation run = new Simulation(directory, "workload.duration=3m")) {
            Summary summary = run.run(60, second -> 0, second -> List.of(new Reading(Metric.TARGET_UP.of(), 0)))
                    .summary();
            assertThat(summary.verdictReason())
                    .startsWith("Server down.")
                    .doesNotContain("target", "freeze", "wraparound");
            assertThat(SummaryText.render(summary))
                    .startsWith("Verdict       UNSUSTAINABLE")
                    .doesNotContain("Wraparound", "Floor");
        }
    }

    @Test
    void threeMinutesForecastNoYears() {
        Simulation.Server server = second -> List.of(new Reading(Metric.DATABASE_SIZE_BYTES.of(), 1e9 + 1e4 * second));
        try (Simulation run = new Simulation(directory, "workload.duration=3m", "target.diskCapacity=1TB")) {
            Summary summary = run.run(180, second -> 100, server.orHealthy()).summary();
            assertThat(summary.forecasts().diskFull().outlook()).isEqualTo(Forecast.Outlook.NOT_IN_SIGHT);
            assertThat(summary.forecasts().diskFull().text()).contains("within 30d", "3m of load");
            assertThat(SummaryText.render(summary)).doesNotContain("full in");
        }
    }

    @Test
    void aFarTimeHasNoHours() {
        assertThat(Stream.of(0.5, 12.3, 2054.1).map(days -> Format.roughly(days * 86_400)))
                .containsExactly("12h", "12d", "6 years");
    }
}
