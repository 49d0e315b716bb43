package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Severity;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Causes that a small machine cannot be made to show at will, from what the samplers would read. The drills cause the
 * others for real.
 */
class ThroughputCausesTest {
    @TempDir
    Path directory;

    /** Running totals, as a server has them. */
    private final Map<SeriesKey, Double> totals = new HashMap<>();

    private Simulation simulation(String... more) {
        return new Simulation(
                directory,
                Stream.concat(
                                Stream.of("alerts.window=30s", "sampling.interval=1s", "workload.duration=1h"),
                                Arrays.stream(more))
                        .toArray(String[]::new));
    }

    /** A second with four sessions in one wait, the checkpointer in a phase, and some counters rising. */
    private List<Reading> second(String wait, String phase, Map<SeriesKey, Double> rises, Reading... gauges) {
        List<Reading> readings = new ArrayList<>(List.of(gauges));
        readings.add(new Reading(Metric.TARGET_UP.of(), 1));
        readings.add(new Reading(Metric.SESSIONS_ACTIVE.of(), 4));
        readings.add(new Reading(Metric.WAIT_SECONDS.of(wait), 4, 0, 1));
        for (String each : List.of("idle", "write", "sync")) {
            readings.add(new Reading(Metric.CHECKPOINTER_SECONDS.of(each), each.equals(phase) ? 1 : 0, 0, 1));
        }
        rises.forEach((key, rise) -> readings.add(new Reading(key, totals.merge(key, rise, Double::sum))));
        return readings;
    }

    /** Checkpoints that write for 50 s of each minute, and then sync for 4. */
    private static String phase(int second) {
        return second % 60 < 50 ? "write" : second % 60 < 54 ? "sync" : "idle";
    }

    @ParameterizedTest
    @CsvSource({
        "IO:WALSync,         140, WAL_FLUSH",
        "IO:WalSync,         170, CHECKPOINT",
        "IO:DataFileRead,    140, DISK_IO",
        "Lock:transactionid, 170, LOCK_WAIT",
        "LWLock:WALInsert,   140, UNKNOWN",
        "IO:SLRURead,        140, UNKNOWN",
        "LWLock:OidGen,      140, TOAST_IDS",
        "LWLock:SubtransSLRU, 140, SUBTRANSACTIONS",
        "LWLock:MultiXactMemberSLRU, 140, MULTIXACT",
        "LWLock:LockManager, 140, LOCK_MANAGER",
        "IPC:SyncRep,        170, SYNC_REPLICATION",
        "CPU or unknown,     170, UNKNOWN"
    })
    void aStallIsExplainedByItsWaitsAndNotByACheckpointThatOverlaps(String wait, int from, Cause expected) {
        IntPredicate stalled = second -> second >= from && second < from + 4;
        try (Simulation run = simulation()) {
            run.run(
                    240,
                    second -> stalled.test(second) ? 0 : 1000,
                    second -> second(stalled.test(second) ? wait : "CPU or unknown", phase(second), Map.of()));
            assertThat(run.alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.name()).isEqualTo(AlertName.THROUGHPUT_STALL);
                assertThat(alert.diagnosis().cause()).isEqualTo(expected);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"60,1", "61,0", "97,0"})
    void dipsAreTheCheckpointsOnlyIfTheyComeWithEach(int period, int alerts) {
        IntPredicate dip = second -> period == 60 ? phase(second).equals("sync") : (second + 20) % period < 4;
        try (Simulation run = simulation()) {
            run.run(
                    480,
                    second -> dip.test(second) ? 300 : 1000,
                    second -> second("IO:WALSync", phase(second), Map.of()));
            assertThat(run.alerts())
                    .hasSize(alerts)
                    .allMatch(alert -> alert.name() == AlertName.CHECKPOINT_STALL && alert.isFiring());
            assertThat(run.run(300, second -> 1000, second -> second("IO:WALSync", phase(second), Map.of()))
                            .alerts())
                    .noneMatch(Alert::isFiring);
        }
    }

    @Test
    void pausesOfPgsoakAreANoticeThatBlamesNoServer() {
        try (Simulation run = simulation()) {
            run.run(120, second -> 1000, second -> second("CPU or unknown", "idle", Map.of()))
                    .run(
                            240,
                            second -> second % 2 == 0 ? 150 : 1000,
                            second -> second(
                                    "Lock:transactionid",
                                    "idle",
                                    Map.of(Metric.DRIVER_PAUSE_SECONDS.of(), second % 2 == 0 ? 0.85 : 0)));
            assertThat(run.alerts()).isNotEmpty().allSatisfy(alert -> {
                assertThat(alert.diagnosis().cause()).isEqualTo(Cause.DRIVER_PAUSE);
                assertThat(alert.diagnosis().severity()).isEqualTo(Severity.NOTICE);
            });
            assertThat(run.alerts()).filteredOn(alert -> alert.root() == null).hasSize(1);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "BLOAT_GROWTH_BYTES, BUFFER_HITS, CPU or unknown, BLOAT",
        "LIVE_GROWTH_BYTES, BUFFER_READS, IO:DataFileRead, CACHE_OUTGROWN"
    })
    void aDecayIsPutDownToWhatGrew(Metric grows, Metric pages, String wait, Cause expected) {
        IntUnaryOperator tps = second -> 1000 - second / 2;
        try (Simulation run = simulation()) {
            run.run(
                    900,
                    tps,
                    second -> second(
                            wait,
                            "idle",
                            Map.of(pages.of(), tps.applyAsInt(second) * (1 + second / 20.0)),
                            new Reading(grows.of(), 1e6 * second),
                            new Reading(Metric.DATABASE_SIZE_BYTES.of(), 1e9 + 1e6 * second)));
            assertThat(run.alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.name()).isEqualTo(AlertName.THROUGHPUT_DECAY);
                assertThat(alert.diagnosis().cause()).isEqualTo(expected);
                assertThat(alert.isUnresolvedProblem()).isTrue();
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"0.30, HOST_CPU, NOTICE", "0.21, UNKNOWN, PROBLEM"})
    void aShiftIsTheHostsIfPgsoaksOwnWorkGotDearerToo(double ownCores, Cause cause, Severity severity) {
        try (Simulation run = simulation()) {
            run.run(
                    1500,
                    second -> second < 600 ? 1000 : 700,
                    second -> second(
                            "CPU or unknown",
                            "idle",
                            Map.of(
                                    Metric.HOST_CPU_SECONDS.of("postgres"),
                                    1.6,
                                    Metric.HOST_CPU_SECONDS.of("pgsoak"),
                                    second < 600 ? 0.3 : ownCores)));
            assertThat(run.alerts()).singleElement().satisfies(alert -> {
                assertThat(alert.name()).isEqualTo(AlertName.THROUGHPUT_SHIFT);
                assertThat(alert.diagnosis().cause()).isEqualTo(cause);
                assertThat(alert.diagnosis().severity()).isEqualTo(severity);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"4,1", "1,0"})
    void loadFromElsewhereThatEasesOffIsNoShift(int sessions, int alerts) {
        try (Simulation run = simulation("workload.type=none")) {
            run.run(
                    600,
                    second -> second < 300 ? 1000 : 250,
                    second -> List.of(
                            new Reading(Metric.TARGET_UP.of(), 1),
                            new Reading(Metric.WAIT_SECONDS.of("IO:WALSync"), second < 300 ? 4 : sessions, 0, 1)));
            assertThat(run.alerts()).hasSize(alerts);
        }
    }
}
