package io.pgsoak.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.google.common.collect.ObjectArrays;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Tick;
import io.pgsoak.model.WatchedTables;
import io.pgsoak.report.AlertView;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A finding is dated by when its fault began, which is well before its alert fires. */
class BeginningsTest {
    private static final int BEGAN = 1200;
    private static final Simulation.Server HEALTHY = ((Simulation.Server) second -> List.of()).orHealthy();

    @TempDir
    Path directory;

    private static void assertDated(Simulation run, AlertName name, int second) {
        AlertView alert = run.summary().alerts().stream()
                .filter(one -> one.name() == name)
                .findFirst()
                .orElseThrow();
        assertThat(alert.beganAt()).isCloseTo(Simulation.START.plusSeconds(second), within(15, ChronoUnit.SECONDS));
        assertThat(alert.firedAt()).isAfter(Simulation.START.plusSeconds(second + 15));
    }

    private Simulation begin(String... more) {
        return new Simulation(
                directory,
                ObjectArrays.concat(new String[] {"workload.duration=1h", "alerts.window=1m"}, more, String.class));
    }

    @Test
    void vacuumIsBehindFromWhenItWasDue() {
        String table = "public.jobs";
        Simulation.Server server = second -> List.of(
                new Reading(Metric.DEAD_ROWS.of(table), 2000.0 * Math.max(0, second - BEGAN)),
                new Reading(Metric.LIVE_ROWS.of(table), 200_000),
                new Reading(Metric.VACUUM_TRIGGER_ROWS.of(table), 40_000),
                new Reading(Metric.AUTOVACUUMS.of(table), 0),
                new Reading(Metric.VACUUM_RUNNING.of(table), 0));
        try (Simulation run = begin()) {
            run.run(
                    1800,
                    second -> 100,
                    server.with(new WatchedTables(Map.of(table, WatchedTables.Table.PLAIN)))
                            .orHealthy());
            assertDated(run, AlertName.VACUUM_BEHIND, BEGAN + 20);
        }
    }

    @Test
    void latencyRisesFromItsStep() {
        try (Simulation run = begin()) {
            run.play(2400, (at, second) -> Simulation.tick(at, 100, second < BEGAN ? 2000 : 300_000), HEALTHY);
            assertDated(run, AlertName.LATENCY_RISING, BEGAN);
        }
    }

    @Test
    void theRateIsNotMetFromWhenTheBacklogBegan() {
        try (Simulation run = begin("workload.rate=100")) {
            run.play(
                    1500,
                    (at, second) -> {
                        int done = second < BEGAN ? 100 : 60;
                        Latency response = Simulation.latency(done, 2000 + 400_000.0 * Math.max(0, second - BEGAN));
                        return Simulation.tick(
                                at,
                                Simulation.latency(done, 2000),
                                new Tick.Operation("new_order", done, 0, 0, 0, response));
                    },
                    HEALTHY);
            assertDated(run, AlertName.RATE_NOT_MET, BEGAN);
        }
    }

    @Test
    void errorsAreDatedByTheFirst() {
        Latency latency = Simulation.latency(100, 2000);
        try (Simulation run = begin()) {
            run.play(
                    1500,
                    (at, second) -> Simulation.tick(
                            at, latency, new Tick.Operation("new_order", 100, 0, second < BEGAN ? 0 : 20, 0, latency)),
                    HEALTHY);
            assertDated(run, AlertName.ERRORS_RISING, BEGAN);
        }
    }

    @Test
    void aShiftIsDatedByItsFall() {
        try (Simulation run = begin()) {
            run.run(2400, second -> second < BEGAN ? 1000 : 400, HEALTHY);
            assertDated(run, AlertName.THROUGHPUT_SHIFT, BEGAN);
        }
    }
}
