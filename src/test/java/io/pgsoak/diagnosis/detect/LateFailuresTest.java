package io.pgsoak.diagnosis.detect;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Alert;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Counters;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.ReplicationSlots;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Statements;
import io.pgsoak.testing.Simulation;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Failures that two processors and a few minutes cannot bring about, from what the samplers would read. Each has a healthy twin. */
class LateFailuresTest {
    private static final String ID = "42";
    private static final String TABLE = "public.posts";

    @TempDir
    Path directory;

    private Simulation simulation() {
        return new Simulation(directory, "alerts.window=1m", "sampling.interval=1s", "workload.duration=1h");
    }

    private static Reading rise(SeriesKey counter, double amount) {
        return new Reading(counter, amount, 0, 1);
    }

    private static List<Reading> calls(double buffers, double seconds, Reading... more) {
        List<Reading> readings = new ArrayList<>(List.of(
                rise(Metric.STATEMENT_CALLS.of(ID), 100),
                rise(Metric.STATEMENT_BUFFERS.of(ID), 100 * buffers),
                rise(Metric.STATEMENT_WAL_BYTES.of(ID), 10_000),
                rise(Metric.STATEMENT_SECONDS.of(ID), 100 * seconds)));
        readings.addAll(List.of(more));
        return readings;
    }

    private static Simulation named(Simulation run, String sql) {
        return run.event(Event.of(Event.Kind.STATEMENT, Simulation.START, ID, sql));
    }

    private static List<String> firing(Simulation run) {
        return run.alerts().stream()
                .filter(Alert::isFiring)
                .map(alert ->
                        alert.name().label() + " " + alert.diagnosis().cause().label() + " "
                                + alert.diagnosis().severity().label())
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"public.posts_tags, statement_slower gin_pending_list problem", "'',"})
    void aWriterThatNowAndThenTakesSecondsMergesAPendingListIfItsTableHasOne(String index, String expected) {
        Simulation.Server server = second -> second % 30 == 0
                ? calls(50, 0.1, new Reading(Metric.STATEMENT_LONGEST_SECONDS.of(ID), 10))
                : calls(5, 0.001);
        try (Simulation run = named(simulation(), "INSERT INTO posts VALUES ($1)")) {
            run.run(
                    600,
                    second -> 100,
                    server.with(new Statements(Map.of(ID, List.of(new Statements.Table(TABLE, index, ""))))));
            assertThat(firing(run)).isEqualTo(Stream.ofNullable(expected).toList());
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT max(n) FROM posts        | 1  | statement_slower table_growth problem
            SELECT max(n) FROM posts        | 0  |
            SELECT max(n) FROM posts        | 60 |
            INSERT INTO posts SELECT ?      | 1  |
            """)
    void withoutTheExtensionAScanThatGrowsShowsEvenIfItsTimeDoesNot(String sql, int scanPeriod, String expected) {
        Simulation.Server server = second -> List.of(
                rise(Metric.STATEMENT_CALLS.of(ID), 2),
                rise(Metric.STATEMENT_SECONDS.of(ID), 0.03),
                new Reading(Metric.TABLE_ROWS.of(TABLE, "live"), 1000 + 100.0 * second),
                rise(
                        Metric.TABLE_ROWS_READ.of(TABLE, "seq_scan"),
                        2000 + (scanPeriod > 0 && second % scanPeriod == 0 ? 200.0 * second : 0)));
        try (Simulation run = named(simulation(), sql)) {
            run.run(
                    900,
                    second -> 100,
                    server.with(new Statements(Map.of(ID, List.of(new Statements.Table(TABLE, "", ""))))));
            assertThat(firing(run)).isEqualTo(Stream.ofNullable(expected).toList());
        }
    }

    @Test
    void aStatementThatIsOnlySlowerOnABusyHostRaisesNothingAndOneThatReadsMoreIsNamedAcrossARestart() {
        Simulation.Server server = second -> calls(second < 900 ? 10 : 500, second < 300 ? 0.001 : 0.005);
        try (Simulation run = named(simulation(), "SELECT FROM posts")) {
            assertThat(firing(run.run(800, second -> 100, server))).isEmpty();
            run.restartAfter(5).run(500, second -> 100, server);
            assertThat(firing(run)).containsExactly("statement_slower unknown notice");
            assertThat(run.summary().statements()).singleElement().satisfies(statement -> {
                assertThat(statement.early().buffers()).isEqualTo(10);
                assertThat(statement.late().buffers()).isEqualTo(500);
                assertThat(statement.dearerIn()).contains("buffers").doesNotContain("WAL");
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"5, counter_running_out sequence problem", "40, counter_running_out sequence notice", "400,"})
    void aCounterIsJudgedByItsDateAndAJumpIsNoPace(int days, String expected) {
        Counters.Counter counter = new Counters.Counter(Cause.SEQUENCE, TABLE, "The sequence s", 2e9, "", "s");
        Simulation.Server server = second -> List.of(
                new Reading(counter.left(), (second < 500 ? 1e9 : 0) + 10.0 * (days + 0.7) * 86_400 - 10.0 * second));
        try (Simulation run = simulation()) {
            run.run(600, second -> 100, server.with(new Counters(List.of(counter))));
            assertThat(firing(run)).isEqualTo(Stream.ofNullable(expected).toList());
            assertThat(run.alerts())
                    .allMatch(alert -> alert.diagnosis()
                            .evidence()
                            .contains(" on "
                                    + LocalDate.ofInstant(Simulation.START, ZoneOffset.UTC)
                                            .plusDays(days)));
        }
    }

    @ParameterizedTest
    @CsvSource({"50, counter_running_out multixact_members problem", "2,"})
    void membersRunOutOnlyIfNoFreezeComesFirst(int membersEach, String expected) {
        Counters.Counter counter = new Counters.Counter(Cause.MULTIXACT_MEMBERS, "server", "The space", 0x1p32, "", "");
        Simulation.Server server = second -> List.of(
                new Reading(counter.left(), 0x1p32 - 4000.0 * second),
                rise(Metric.MULTIXACTS_ASSIGNED.of(), 4000.0 / membersEach),
                new Reading(Metric.SERVER_AGE_MULTIXACTS.of(), 4000.0 / membersEach * second),
                new Reading(Metric.FREEZE_MAX_AGE_MULTIXACTS.of(), 4e8));
        try (Simulation run = simulation()) {
            assertThat(firing(run.run(300, second -> 100, server.with(new Counters(List.of(counter))))))
                    .isEqualTo(Stream.ofNullable(expected).toList());
        }
    }

    @ParameterizedTest
    @CsvSource({"1, logical_decoding", "0, replication_slot"})
    void aSlotThatFallsBehindIsItsSendersFaultOrItsConsumers(double undecoded, String cause) {
        Simulation.Server server = second -> List.of(
                rise(Metric.WAL_BYTES.of(), 2e7),
                new Reading(Metric.SLOT_RETAINED_BYTES.of("cdc"), 1e7 * second),
                new Reading(Metric.SLOT_UNCONFIRMED_BYTES.of("cdc"), 1e7 * second),
                new Reading(Metric.SLOT_UNDECODED_BYTES.of("cdc"), undecoded * 1e7 * second));
        try (Simulation run = simulation()) {
            run.run(
                    400,
                    second -> 100,
                    server.with(new ReplicationSlots(List.of(new ReplicationSlots.Slot("cdc", true, 0)))));
            assertThat(firing(run)).containsExactly("wal_retained " + cause + " problem");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "LWLock:SubtransSLRU, SUBTRANSACTIONS",
        "LWLock:MultiXactOffsetSLRU, MULTIXACT",
        "LWLock:LockManager, LOCK_MANAGER"
    })
    void aStallOnAStandbyIsPutDownToItsWaits(String wait, Cause expected) {
        IntPredicate stalled = second -> second >= 200 && second < 210;
        try (Simulation run = simulation()) {
            run.run(
                    240,
                    second -> stalled.test(second) ? 0 : 1000,
                    second -> List.of(
                            rise(Metric.STANDBY_WAIT_SECONDS.of("replica", wait), stalled.test(second) ? 30 : 0),
                            rise(Metric.STANDBY_SLRU_PAGES.of("replica", "subtransactions", "hit"), 10)));
            assertThat(run.alerts())
                    .singleElement()
                    .satisfies(alert -> assertThat(alert.diagnosis().cause()).isEqualTo(expected));
        }
    }
}
