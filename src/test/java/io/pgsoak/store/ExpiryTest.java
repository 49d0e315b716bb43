package io.pgsoak.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import io.pgsoak.report.SeriesQuery;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Storage.class)
class ExpiryTest {
    private static final int HOUR = 3600;
    private static final Instant START = Simulation.START;
    private static final Consistency SOUND = new Consistency(List.of(new Consistency.Check("c", "rule", 0L, null)));

    @TempDir
    Path directory;

    @Parameter
    Storage storage;

    private Store store;

    private Simulation simulate(String... assignments) {
        Simulation run = new Simulation(directory, storage.with(assignments));
        store = run.store();
        return run;
    }

    @Test
    @LongInCi
    void aLongRunLevelsOffAndKeepsItsSummaryAndItsStall() {
        try (Simulation run = simulate(
                "workload.type=none",
                "workload.duration=forever",
                "sampling.interval=1m",
                "store.keepSeconds=30m",
                "store.keepMinutes=1h")) {
            IntUnaryOperator tps =
                    second -> second >= 2 * HOUR + 600 && second < 2 * HOUR + 640 ? 0 : 1000 + second % 7;
            List<List<Long>> sizes = new ArrayList<>();
            for (int hour = 1; hour <= 17; hour++) {
                run.run(HOUR, tps);
                Summary before = hour % 8 == 0 ? run.summary() : null;
                run.expire(Duration.ZERO);
                if (before != null) {
                    assertThat(run.summary()).isEqualTo(before);
                }
                sizes.add(List.of(count("seconds"), count("minutes"), storage == Storage.SQLITE ? count("dbstat") : 0));
            }
            assertThat(sizes.get(16).subList(0, 2)).isEqualTo(sizes.get(15).subList(0, 2));
            if (storage == Storage.SQLITE) {
                assertThat(sizes.get(16).get(2) - sizes.get(15).get(2))
                        .as("pages")
                        .isLessThan(4);
            }

            SeriesQuery.Result stall = series(run, 2 * HOUR + 590, 2 * HOUR + 650, 1);
            assertThat(stall.coarser()).isEmpty();
            assertThat(levels(stall))
                    .hasSize(60)
                    .filteredOn(point -> point.max() == 0)
                    .hasSize(40);
            assertThat(levels(series(run, 10 * HOUR + 10, 10 * HOUR + 20, 1)))
                    .singleElement()
                    .isEqualTo(
                            levels(series(run, 10 * HOUR, 10 * HOUR + 60, 60)).get(0));
            SeriesQuery.Result old = series(run, HOUR + 10, HOUR + 20, 1);
            assertThat(old.coarser())
                    .extracting(SeriesQuery.Coarser::resolutionSeconds)
                    .containsExactly(3600L);
            assertThat(levels(old)).singleElement().matches(point -> point.min() == 1000 && point.max() == 1006);

            long transactions = run.summary().transactions();
            for (Resolution resolution : Resolution.values()) {
                assertThat(total(run, resolution)).as(resolution.label()).isEqualTo(transactions);
            }
            assertThat(run.restartAfter(5).engine().status().elapsed()).isEqualTo(Duration.ofHours(17));
        }
    }

    @Test
    void anEndedRunKeepsItsSummaryThroughEveryStage() {
        try (Simulation run = simulate("store.keepHours=100d", "limits.minTps=10")) {
            run.run(200, second -> second > 100 && second < 140 ? 0 : 900).restartAfter(900);
            Summary summary = run.run(400, second -> 900 + second % 50).finish(SOUND);
            Instant end = run.read(RunHistory::end);
            assertThat(summary.alerts()).isNotEmpty();
            long seconds = count("seconds");

            assertThat(run.expire(Duration.ofHours(1)).summary()).isEqualTo(summary);
            assertThat(count("seconds")).isEqualTo(seconds);
            for (int days : List.of(1, 50)) {
                assertThat(run.expire(Duration.ofDays(days)).summary()).isEqualTo(summary);
                assertThat(count("seconds")).isBetween(200L, seconds - 200);
                assertThat(run.read(RunHistory::end)).isEqualTo(end);
                for (Resolution resolution : Resolution.values()) {
                    assertThat(total(run, resolution)).isEqualTo(summary.transactions());
                }
            }
            assertThat(run.expire(Duration.ofDays(101)).summary()).isEqualTo(summary);
            assertThat(count("seconds") + count("minutes") + count("hours")).isZero();
        }
    }

    @Test
    void aRunThatResumesUnderAClockFarAheadLosesNothingAndStillExpires() {
        try (Simulation run = simulate("store.keepSeconds=10m", "store.keepMinutes=1h", "alerts.window=10m")) {
            run.run(300, second -> 900).restartAfter(400 * 24 * HOUR).run(120, second -> 900);
            long seconds = count("seconds");
            long minutes = count("minutes");

            run.expire(Duration.ZERO).finish(SOUND);
            run.expire(Duration.ZERO);
            assertThat(List.of(count("seconds"), count("minutes"))).containsExactly(seconds, minutes);

            run.expire(Duration.ofHours(3));
            assertThat(count("seconds") + count("minutes")).isZero();
        }
    }

    @Test
    void aServerThatAlwaysStallsCannotDefeatExpiry() {
        try (Simulation run =
                simulate("workload.type=none", "alerts.window=10m", "alerts.silence=throughput_variance")) {
            run.run(2 * HOUR, second -> second % 60 == 0 ? 0 : 1000);
            assertThat(count("kept_minutes WHERE reason = 'stall'")).isBetween(30L, 32L);
        }
    }

    @Test
    void routineEventsExpireWithTheMinutesAndOthersAreCapped() {
        try (Simulation run = simulate();
                RunWriter writer = run.store().writer(Simulation.ID)) {
            List<Event> events = new ArrayList<>(List.of(
                    Event.of(Event.Kind.AUTOVACUUM, START.plusSeconds(1), "routine", ""),
                    new Event(Event.Kind.FREEZE, START, START.plusSeconds(9), "", "", Map.of()),
                    new Event(
                            Event.Kind.AUTOVACUUM,
                            START.plusSeconds(2),
                            null,
                            "freezing",
                            "",
                            Map.of("toPreventWraparound", 1.0))));
            writer.append(List.of(new EngineOutput(List.of(), List.of(), events)));
            sql().useHandle(handle -> handle.execute("""
                    WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 25000)
                    INSERT INTO events (run_id, kind, start_at, end_at, subject, text, figures) SELECT ?, 'server_restarted', ? + i, NULL, '', '', '{}' FROM n
                    """, Simulation.ID, START.toEpochMilli()));
            run.run(30, second -> 10).finish(SOUND);

            run.expire(Duration.ofDays(34));
            assertThat(count("events WHERE kind = 'autovacuum'")).isEqualTo(2);
            assertThat(count("events WHERE kind = 'server_restarted'")).isEqualTo(2 * EventRows.MAX_OTHERS);

            run.expire(Duration.ofDays(36));
            List<Event> left = run.read(history -> history.events(
                    Set.of(Event.Kind.AUTOVACUUM, Event.Kind.FREEZE), START.plusSeconds(1), history.end(), 10));
            assertThat(left).extracting(Event::subject).containsExactly("", "freezing");
        }
    }

    @Test
    void nothingWrapsAfterSixtyDays() {
        Config config = Configs.of("workload.duration=100d");
        try (Simulation run = simulate("workload.duration=100d");
                RunWriter writer = run.store().writer(Simulation.ID)) {
            List<Frame> hours = new ArrayList<>();
            for (int hour = 0; hour < 60 * 24; hour++) {
                Frame second = Frame.of(new Tick.Watched(START, 100_000, 0));
                Map<SeriesKey, Bucket> values =
                        Maps.transformValues(second.values(), bucket -> Bucket.ofIncrease(bucket.sum() * HOUR, HOUR));
                hours.add(new Frame(Frame.LOAD, Resolution.HOUR, START.plus(Duration.ofHours(hour)), values, Map.of()));
            }
            writer.append(List.of(new EngineOutput(hours, List.of(), List.of())));
            run.restartAfter(60 * 24 * HOUR).run(100, second -> 100_000).expire(Duration.ZERO);

            assertThat(run.summary().transactions()).isEqualTo((60L * 24 * HOUR + 100) * 100_000);
            assertThat(run.summary().seconds()).isEqualTo(60.0 * 24 * HOUR + 100);
            assertThat(run.read(past -> new Engine(config, past)).left())
                    .isEqualTo(Duration.ofDays(40).minusSeconds(100));
            assertThat(levels(series(run, 0, 60 * 24 * HOUR, 24 * HOUR)))
                    .hasSize(60)
                    .allMatch(day -> day.mean() == 100_000);
        }
    }

    @Test
    void aDeletedRunGivesItsSpaceBackAndIsStillKnownToHaveFinished() throws IOException {
        try (Simulation run = simulate()) {
            run.run(30, second -> 10).finish(SOUND);
            sql().useHandle(handle -> handle.execute("""
                    WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
                    INSERT INTO minutes SELECT ?, 'x', i, NULL, ? FROM n
                    """, Simulation.ID, new byte[8000]));
            Path file = directory.resolve("history.db");
            if (storage == Storage.SQLITE) {
                assertThat(Sqlite.logBytes(file)).isGreaterThan(40_000_000);
            }

            run.store().delete(Simulation.ID);
            assertThat(run.store().runs(10)).isEmpty();
            assertThat(run.store().read(Store.LATEST, RunHistory::run)).isEmpty();
            run.expire(Duration.ZERO);

            if (storage == Storage.SQLITE) {
                assertThat(Files.size(file)).isLessThan(10_000_000);
                assertThat(Sqlite.logBytes(file)).isLessThanOrEqualTo(Sqlite.LOG_BYTES);
            }
            assertThat(count("events") + count("series") + count("seconds")).isZero();
            assertThat(run.store().runsEverMade()).extracting(Run::state).containsExactly(Run.State.FINISHED);
        }
    }

    private static long total(Simulation run, Resolution resolution) {
        FrameSum sum = new FrameSum();
        run.read(history -> {
            history.scan(resolution, Set.of(Metric.TRANSACTIONS), sum::add);
            return sum;
        });
        return sum.total(Metric.TRANSACTIONS);
    }

    private static SeriesQuery.Result series(Simulation run, int from, int to, int step) {
        return run.read(history -> SeriesQuery.run(
                history,
                Set.of(Metric.THROUGHPUT_TPS),
                START.plusSeconds(from),
                START.plusSeconds(to),
                Duration.ofSeconds(step)));
    }

    private static List<SeriesQuery.Level> levels(SeriesQuery.Result result) {
        return result.series().get(0).points().stream()
                .map(SeriesQuery.Level.class::cast)
                .toList();
    }

    private long count(String rows) {
        return sql().withHandle(handle ->
                handle.select("SELECT count(*) FROM " + rows).mapTo(long.class).one());
    }

    private Jdbi sql() {
        return storage == Storage.POSTGRES
                ? store.shared()
                : Sqlite.connect(directory.resolve("history.db"), Sqlite.Access.WRITE);
    }
}
