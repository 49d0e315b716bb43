package io.pgsoak.app.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunMetersTest {
    @Test
    void aRunIsNamedWhileItIsUnderLoadAndJudgedUntilTheNext(@TempDir Path directory) throws Exception {
        Run run;
        Summary stalled;
        try (Simulation simulation = new Simulation(directory, "workload.duration=10m")) {
            simulation.run(120, second -> second < 60 ? 100 : 0);
            run = simulation.read(RunHistory::run);
            stalled = simulation.read(Summarizer::summarize);
        }
        Meters meters = new Meters();
        Engine engine = new Engine(Configs.of("workload.duration=forever"));
        meters.loadBegins(run);
        meters.advanced(
                engine.advance(List.of(
                        Simulation.tick(Simulation.START, 5, 1000),
                        Event.of(Event.Kind.SERVER_RESTARTED, Simulation.START, "crash", ""))),
                engine.status(),
                true);
        assertThat(meters.scrape())
                .contains("pgsoak_run_verdict{run=\"20260101-000000\",verdict=\"inconclusive\"} 1.0");
        meters.advanced(
                engine.advance(List.of(
                        new Event(Event.Kind.COMMITS_LOST, Simulation.START, null, "synchronous", "", Map.of()))),
                engine.status(),
                true);

        String verdict = "pgsoak_run_verdict{run=\"20260101-000000\",verdict=\"unsustainable\"} 1.0";
        assertThat(meters.scrape()).contains(verdict);
        assertThat(meters.scrape())
                .contains(
                        "pgsoak_run_info{run=\"20260101-000000\",server_version=\"18.0\",target=\"simulated\",",
                        "pgsoak_run_start_time_seconds{run=\"20260101-000000\"} 1.7672256E9",
                        "pgsoak_run_elapsed_seconds 1.0",
                        "pgsoak_run_left_seconds +Inf",
                        "pgsoak_events_total{kind=\"server_restarted\"} 1.0",
                        "pgsoak_events_total{kind=\"note\"} 0.0");

        meters.loadEnded();
        meters.runEnded(stalled);
        assertThat(meters.scrape()).contains(verdict).doesNotContain("pgsoak_run_info", "pgsoak_run_elapsed");
        meters.loadBegins(new Run("next", run.startedAt(), run.setup(), null));
        assertThat(meters.scrape()).contains("pgsoak_run_verdict{run=\"next\"").doesNotContain(run.id());
    }
}
