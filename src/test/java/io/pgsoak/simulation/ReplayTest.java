package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.pgsoak.diagnosis.projection.Projection;
import io.pgsoak.diagnosis.projection.Projector;
import io.pgsoak.diagnosis.projection.WhatIf;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import io.pgsoak.testing.Cases;
import io.pgsoak.testing.Examples;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Real runs, played through the detectors as they are now. */
class ReplayTest {
    /** Two hours at 200 tps, with a restart of the server and a {@code kill -9} of pgsoak. */
    private static Playback healthy(RecordedRun.Doctoring doctoring) throws IOException {
        return new Playback("healthy-soak", doctoring, "workload.duration=2h", "workload.rate=200").toTheEnd();
    }

    /** The first run of the classic series. */
    private static Playback classic(String name, String... more) throws IOException {
        String[] keys = Arrays.stream(Examples.keys("classic.yml", more))
                .filter(key -> !key.startsWith("experiment."))
                .toArray(String[]::new);
        return new Playback(name, RecordedRun.AS_IT_WAS, keys).toTheEnd();
    }

    @Test
    void theClassicTestHasTwoCausesAndAdviceThatFitsTheDisk() throws IOException {
        Playback run = classic("classic");

        assertThat(run.verdict().answer()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
        assertThat(run.alerts())
                .filteredOn(alert -> alert.diagnosis().severity() == Severity.PROBLEM)
                .extracting(Alert::name, alert -> alert.diagnosis().cause())
                .containsOnly(
                        tuple(AlertName.CHECKPOINTS_FORCED, Cause.MAX_WAL_SIZE),
                        tuple(AlertName.HORIZON_HELD, Cause.COST_THROTTLED),
                        tuple(AlertName.VACUUM_BEHIND, Cause.COST_THROTTLED),
                        tuple(AlertName.BLOAT_GROWING, Cause.COST_THROTTLED));
        assertThat(run.alerts().get(0).diagnosis().advice()).containsPattern("Raise (max_wal_size|it) to [23][0-9]GB");
        assertThat(run.alerts())
                .filteredOn(alert -> alert.name() == AlertName.VACUUM_BEHIND)
                .extracting(alert ->
                        alert.diagnosis().evidence() + alert.diagnosis().advice())
                .allMatch(text -> text.matches(
                        ".* needs [89]\\d,\\d{3} cost units a second, and has 40,000.*cost_limit = [67]\\d0;.*"));
    }

    @Test
    void withThatAdviceOnlyItsLiveDataGrows() throws IOException {
        Playback run = classic(
                "classic-advised",
                "target.managed.settings.max_wal_size=35GB",
                "target.managed.settings.autovacuum_vacuum_cost_limit=1000",
                "target.managed.settings.autovacuum_vacuum_cost_delay=2ms");

        assertThat(run.alerts())
                .extracting(
                        Alert::name,
                        alert -> alert.diagnosis().cause(),
                        alert -> alert.diagnosis().severity())
                .containsOnly(tuple(AlertName.DISK_FILLING, Cause.LIVE_GROWTH, Severity.NOTICE));
    }

    @Test
    void aSlowLossIsOneFindingThatIsNamedEarlyAndForecastAtHalfTime() throws IOException {
        Playback run = new Playback("slow-loss", RecordedRun.AS_IT_WAS, Examples.keys("slow-loss.yml"));

        assertThat(run.until(Duration.ofMinutes(25)).alerts())
                .filteredOn(Alert::isUnresolvedProblem)
                .isNotEmpty()
                .allMatch(alert -> alert.diagnosis().cause() == Cause.COST_THROTTLED);

        Projection early = new Projector(run.observations(), new Projector.Host(Double.NaN, Double.NaN, 0), List.of())
                .project(7200, new WhatIf());
        assertThat(early.firstFailure().what()).isEqualTo("vacuum_behind");
        assertThat(early.vacuumLoad().now()).isGreaterThan(2);

        Forecast full = run.until(Duration.ofHours(1)).forecasts().diskFull();
        double free = free(run);
        assertThat(AlertView.all(run.alerts()))
                .filteredOn(alert -> alert.resolvedAt() == null && alert.root() == null)
                .extracting(AlertView::name, AlertView::cause)
                .containsExactly(tuple(AlertName.VACUUM_BEHIND, Cause.COST_THROTTLED));

        double hoursAtTheTruePace = free / (free - free(run.toTheEnd()));
        assertThat(Math.round(3600 * hoursAtTheTruePace)).isBetween(full.earliestSeconds(), full.latestSeconds());
        assertThat(run.totals().last(Metric.DATABASE_SIZE_BYTES.of())).isBetween(early.lowBytes(), early.highBytes());
        assertThat(run.verdict().answer()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
        assertThat(run.alerts())
                .noneMatch(alert -> alert.name() == AlertName.CHECKPOINTS_FORCED)
                .filteredOn(alert -> alert.root() == null)
                .allMatch(alert -> alert.diagnosis().cause() == Cause.COST_THROTTLED);
    }

    /** Of the 4 GB that the example allows. */
    private static double free(Playback run) {
        return 0x1p32
                - run.totals().last(Metric.DATABASE_SIZE_BYTES.of())
                - run.totals().last(Metric.WAL_SIZE_BYTES.of());
    }

    @Test
    void aHealthySoakPassesItsChecksAndHasNoProblemButItsOutage() throws IOException {
        Playback run = healthy(RecordedRun.AS_IT_WAS);
        assertThat(Cases.notOk(run.verdict().checks()))
                .as("the recording has no latency")
                .containsExactly("latency unknown");
        assertThat(run.alerts())
                .filteredOn(alert -> alert.diagnosis().severity() == Severity.PROBLEM)
                .allMatch(alert -> alert.name() == AlertName.TARGET_DOWN);
        assertThat(run.events())
                .filteredOn(event -> event.kind() == Event.Kind.OUTAGE)
                .hasSize(1);
    }

    @Test
    void faultsThatAreWrittenIntoItAreFound() throws IOException {
        Playback run = healthy((key, second, value) -> switch (key.metric()) {
            case THROUGHPUT_TPS -> second > 1000 ? 0.8 * value : value;
            case AUTOVACUUMS, VACUUM_RUNNING -> 0;
            case DEAD_ROWS -> value + 100.0 * (double) second;
            case LARGEST_BACKEND_MEMORY_BYTES -> value + 100e3 * (double) second;
            default -> value;
        });

        assertThat(run.verdict().answer()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
        assertThat(run.alerts())
                .extracting(Alert::name)
                .contains(AlertName.RATE_NOT_MET, AlertName.VACUUM_BEHIND, AlertName.MEMORY_GROWING);
    }
}
