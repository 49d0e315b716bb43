package io.pgsoak.sample.statement;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.history.FrameSum;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.StatementUsage;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.Watcher;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Statements and their plans on a real server, on each version in {@code -Dpostgres.versions}. */
@ParameterizedClass
@MethodSource("io.pgsoak.testing.TestServer#versions")
class StatementSamplerTest {
    private static TestServer server;

    @org.junit.jupiter.params.Parameter
    String version;

    private TestDatabase database;

    @BeforeParameterizedClassInvocation
    static void start(String version) throws Exception {
        server = new TestServer(TestServer.binDirOf(version), Map.of());
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createDatabase() {
        database = server.emptyDatabase();
        database.execute(
                "CREATE EXTENSION pg_stat_statements",
                "CREATE SCHEMA \"My app\"",
                "CREATE TABLE \"My app\".cards AS SELECT id, md5(id::text) AS holder FROM generate_series(1, 20000) id",
                "CREATE INDEX by_id ON \"My app\".cards (id)",
                "ANALYZE",
                "ALTER DATABASE " + database.address().database() + " SET search_path = \"My app\", public");
    }

    private void call(String... statements) {
        database.execute(Collections.nCopies(10, statements).stream()
                .flatMap(Arrays::stream)
                .toArray(String[]::new));
    }

    private static List<String> texts(Watcher watcher, Event.Kind kind) {
        return watcher.events(kind).stream().map(Event::text).toList();
    }

    @Test
    void aWriteIsExplainedBeforeAndAfterButNeverRunAndNoLiteralIsKept() throws Exception {
        String update = "UPDATE cards SET holder = 'hunter2' WHERE id = 4711 AND now() > now() - interval '1 day'";
        try (Watcher watcher = new Watcher(database)) {
            call(update);
            watcher.sample();
            database.execute("DROP INDEX by_id");
            call(update);
            database.execute("UPDATE cards SET holder = 'mine', id = id WHERE id = 4711");
            FrameSum last = watcher.sample();
            String id = watcher.events(Event.Kind.STATEMENT).get(0).subject();
            assertThat(texts(watcher, Event.Kind.STATEMENT))
                    .singleElement()
                    .asString()
                    .startsWith("UPDATE cards SET holder = $1");
            assertThat(texts(watcher, Event.Kind.STATEMENT_PLAN))
                    .satisfiesExactly(
                            before -> assertThat(before)
                                    .startsWith("Update on cards\n")
                                    .endsWith("->  Index Scan using by_id on cards"),
                            after -> assertThat(after)
                                    .endsWith("->  Seq Scan on cards")
                                    .doesNotContain("Filter"));
            assertThat(last.total(Metric.STATEMENT_CALLS, id)).isEqualTo(10);
            assertThat(last.total(Metric.STATEMENT_ROWS, id)).isEqualTo(10);
            assertThat(last.total(Metric.STATEMENT_BUFFERS, id)).isGreaterThan(1500);
            assertThat(last.total(Metric.STATEMENT_WAL_BYTES, id)).isPositive();
            assertThat(database.number("SELECT count(*) FROM cards WHERE holder IS NULL OR holder = 'hunter2'"))
                    .isZero();
        }
    }

    @Test
    void theChecksOfTheDataAreNotTheLoad() throws Exception {
        try (Watcher watcher = new Watcher(database)) {
            call(
                    new Workload.Condition("1", "", "SELECT id FROM cards WHERE id < 0", false).count("true"),
                    "SELECT FROM cards WHERE id = 1");
            watcher.sample();
            assertThat(texts(watcher, Event.Kind.STATEMENT)).containsExactly("SELECT FROM cards WHERE id = $1");
        }
    }

    /** The planner calls an immutable function, and each of these would make it. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT 1                                                                    | SELECT FROM cards WHERE id = noisy()
            CREATE VIEW chosen AS SELECT * FROM cards WHERE id = noisy()                | TABLE chosen
            CREATE INDEX ON cards (holder) WHERE id > noisy()                           | SELECT FROM cards WHERE id = 5
            ALTER TABLE cards ALTER id SET DEFAULT noisy()                              | INSERT INTO cards (holder) VALUES ('a')
            CREATE OPERATOR ### (FUNCTION = noisy, RIGHTARG = int[])                    | SELECT FROM cards WHERE id = ### ARRAY[]::int[]
            """)
    void whatWouldRunAUsersFunctionIsNotExplained(String setUp, String statement) throws Exception {
        String body =
                " RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RAISE LOG 'called by %', current_setting('application_name'); RETURN 1; END $$";
        database.execute("CREATE FUNCTION noisy()" + body, "CREATE FUNCTION noisy(int[])" + body, setUp);
        try (Watcher watcher = new Watcher(database, "sampling.bloatBudget=0")) {
            call(statement);
            watcher.sample();
            assertThat(watcher.events(Event.Kind.STATEMENT)).hasSize(1);
            assertThat(watcher.events(Event.Kind.STATEMENT_PLAN)).isEmpty();
            Await.until("the log has the test's own calls", () -> server.log().contains("called by pgsoak test"));
            assertThat(server.log()).doesNotContain("called by pgsoak sampler");
        }
    }

    @Test
    void pgMonitorAloneSeesTheStatementsAndTheirTablesAndIsToldOfThePlans() throws Exception {
        database.execute(
                "CREATE FUNCTION holders() RETURNS bigint LANGUAGE plpgsql AS $$ BEGIN RETURN (SELECT count(holder) FROM cards); END $$");
        try (Watcher watcher = new Watcher(database.asNewRole("IN ROLE pg_monitor"))) {
            Await.until("the scans are counted", () -> {
                call("SELECT holders()", "SELECT FROM cards WHERE id = 1");
                return watcher.sample().all(Metric.TABLE_ROWS_READ).entrySet().stream()
                        .anyMatch(read -> read.getKey().labels().equals(List.of("\"My app\".cards", "seq_scan"))
                                && read.getValue().sum() >= 200_000);
            });
            assertThat(texts(watcher, Event.Kind.STATEMENT))
                    .containsExactlyInAnyOrder("SELECT holders()", "SELECT FROM cards WHERE id = $1");
            assertThat(watcher.unavailable()).contains("Plans of statements").doesNotContain("The server answers");
            assertThat(server.log()).doesNotContain("permission denied");
        }
    }

    @Test
    void whatMeasuringBloatReadsIsNotCountedAsTheLoads() throws Exception {
        database.execute("TRUNCATE cards", "CREATE INDEX ON cards (left(holder, 1))");
        String counted = "SELECT pg_stat_get_tuples_returned('cards'::regclass)";
        String update = "UPDATE cards SET holder = holder WHERE id = 1";
        try (Watcher watcher = new Watcher(database)) {
            // Reads that the server has yet to count as a series begins show as its first rise, so it begins without
            // rows.
            Await.until("the table's reads are sampled", () -> {
                call(update);
                watcher.sample();
                return watcher.totals().all(Metric.TABLE_ROWS_READ).size() == 3;
            });
            database.execute("INSERT INTO cards SELECT id, md5(id::text) FROM generate_series(1, 20000) id", "ANALYZE");
            Await.until("the table has been read many times", () -> {
                call(update);
                watcher.sample();
                return database.number(counted) > 600_000;
            });
            assertThat(watcher.totals().all(Metric.TABLE_ROWS_READ).values()).allMatch(read -> read.sum() < 100_000);
        }
    }

    @Test
    void oneThatWasTooCheapForAPlaceGetsOneWithWhatItCostBefore() throws Exception {
        String[] busy = IntStream.rangeClosed(1, 32)
                .mapToObj(n -> "SELECT max(holder)" + ", 1".repeat(n) + " FROM cards WHERE holder > 'f'")
                .toArray(String[]::new);
        String cheap = "SELECT holder FROM cards WHERE id = 7";
        try (Watcher watcher = new Watcher(database)) {
            call(busy);
            watcher.sample();
            call(cheap);
            watcher.sample();
            assertThat(watcher.events(Event.Kind.STATEMENT)).hasSize(30);
            database.execute("DROP INDEX by_id");
            call(cheap);
            watcher.sample();
            assertThat(watcher.events(Event.Kind.STATEMENT)).hasSize(31).last().satisfies(named -> {
                assertThat(named.text()).startsWith("SELECT holder");
                assertThat(StatementUsage.ofFigures(named.figures()).perCall(StatementUsage.Measure.BUFFERS))
                        .isLessThan(10);
            });
        }
    }
}
