package io.pgsoak.sample.space;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.os.Signals;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.Watcher;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can happen to tables while they are watched. */
class DisturbancesTest {
    private static final String ODD = "\"Sch.ema ü\".\"it's a \"\"tå?le\"\" :x\"";

    private static SeriesKey size(String table) {
        return Metric.RELATION_SIZE_BYTES.of(table, "table");
    }

    private static void awaitLiveRows(Watcher watcher, String table, long rows) throws Exception {
        Await.until(
                table + " has " + rows + " rows",
                () -> Objects.equals(watcher.sample().last(Metric.LIVE_ROWS.of(table)), rows));
    }

    @Test
    void widerRowsAreMeasuredOutOfTurnAndAreNoBloat(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE TABLE notes AS SELECT 'x' AS body FROM generate_series(1, 1000)");
        try (LiveSoak soak =
                new LiveSoak(directory, "target.url=" + database.url(), "workload.type=none", "sampling.interval=1s")) {
            soak.awaitSeconds(1);
            database.execute("INSERT INTO notes SELECT repeat('x', 1500) FROM generate_series(1, 3000)");
            Await.until(
                    "the new rows count as live", () -> soak.summary().space().liveBytes() > 4 << 20);
            assertThat(soak.status().elapsed())
                    .as("the next regular measurement is not due yet")
                    .isLessThan(Duration.ofSeconds(55));
        }
    }

    @Test
    void anotherRolesFunctionInAnIndexIsNotRunByMeasuring() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute(
                "CREATE FUNCTION spy() RETURNS int IMMUTABLE LANGUAGE plpgsql AS $$ BEGIN RAISE LOG 'spied on %', current_setting('application_name'); RETURN 1; END $$",
                "ALTER FUNCTION spy OWNER TO "
                        + database.asNewRole("").address().user(),
                "CREATE TABLE t AS SELECT 1 AS i",
                "CREATE INDEX ON t ((i + spy()))");
        try (Watcher watcher = new Watcher(database)) {
            assertThat(watcher.unavailable()).contains("another role's functions");
            assertThat(TestServer.shared().log())
                    .contains("spied on pgsoak test")
                    .doesNotContain("spied on pgsoak sampler");
        }
    }

    @Test
    void aLockedTableCostsItsOwnSizeAndNothingElse() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute(
                "CREATE TABLE locked (i int PRIMARY KEY, t text)",
                "CREATE TABLE free (i int)",
                "INSERT INTO locked SELECT generate_series(1, 9999)");
        try (Watcher watcher = new Watcher(database);
                Handle holder = database.jdbi().open()) {
            long live = watcher.level(Metric.LIVE_BYTES.of());
            holder.begin().execute("LOCK locked");
            database.execute("INSERT INTO free VALUES (1)");
            awaitLiveRows(watcher, "public.free", 1);

            assertThat(watcher.level(size("public.locked"))).isNull();
            assertThat(watcher.level(Metric.DEAD_ROWS.of("public.locked"))).isZero();
            assertThat(watcher.level(size("public.free"))).isEqualTo(8192);
            assertThat(watcher.level(Metric.DATABASE_SIZE_BYTES.of())).isPositive();
            assertThat(watcher.level(Metric.LIVE_BYTES.of())).isGreaterThanOrEqualTo(live);
            holder.rollback();
            assertThat(watcher.sample().last(size("public.locked"))).isPositive();
        }
    }

    @Test
    void oddNamesAndEmptyPartitionedRenamedRebuiltAndDroppedTables() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute(
                "CREATE SCHEMA \"Sch.ema ü\"",
                "CREATE TABLE " + ODD + " (\"a b\" int, \"'\" text)",
                "CREATE INDEX \"ín dex\" ON " + ODD + " (\"a b\", \"'\")",
                "INSERT INTO " + ODD + " SELECT i, i FROM generate_series(1, 5000) i",
                "CREATE TABLE empty ()",
                "CREATE TABLE parent (i int) PARTITION BY RANGE (i)",
                "CREATE INDEX ON parent (i)",
                "CREATE TABLE child PARTITION OF parent DEFAULT",
                "CREATE TABLE a AS SELECT generate_series(1, 7000) i");
        Await.until(
                "the rows are counted",
                () -> database.number("SELECT sum(n_tup_ins) FROM pg_stat_user_tables") == 12_000);
        try (Watcher watcher = new Watcher(database);
                Handle other = database.jdbi().open()) {
            other.execute("CREATE TEMPORARY TABLE passing (i int)");
            assertThat(watcher.sample().latest(Metric.DEAD_ROWS).keySet())
                    .extracting(SeriesKey::subject)
                    .containsExactlyInAnyOrder(ODD, "public.empty", "public.child", "public.a");
            assertThat(watcher.level(Metric.RELATION_LIVE_BYTES.of("\"Sch.ema ü\".\"ín dex\"", "index")))
                    .isPositive();
            assertThat(watcher.level(Metric.RELATION_BLOAT_BYTES.of("public.empty", "table")))
                    .isZero();
            assertThat(watcher.totals().latest(Metric.RELATION_AGE_XIDS).values())
                    .allMatch(age -> age < 1e6);

            database.execute(
                    "DROP TABLE empty",
                    "ALTER TABLE a RENAME TO empty",
                    "VACUUM FULL " + ODD,
                    "REINDEX TABLE CONCURRENTLY " + ODD);
            awaitLiveRows(watcher, "public.empty", 7000);
            assertThat(watcher.level(size("public.a"))).isNull();
            assertThat(watcher.totals().total(Metric.ROWS_INSERTED)).isZero();
            assertThat(watcher.level(Metric.LIVE_GROWTH_BYTES.of())).isBetween(-20_000L, 20_000L);

            database.execute("TRUNCATE empty");
            awaitLiveRows(watcher, "public.empty", 0);
        }
    }

    @Test
    void neitherACrashNorAResetMakesASpikeOrLosesTheLiveRows() throws Exception {
        try (TestServer server = new TestServer(null, Map.of("autovacuum", "off"))) {
            TestDatabase database = server.emptyDatabase();
            database.execute("CREATE TABLE t AS SELECT generate_series(1, 50000) i");
            Await.until(
                    "the rows are counted",
                    () -> database.number("SELECT n_tup_ins FROM pg_stat_user_tables") == 50_000);
            try (Watcher watcher = new Watcher(database)) {
                database.execute("SELECT pg_stat_reset()");
                watcher.await(Event.Kind.STATISTICS_RESET, "database");
                database.execute("INSERT INTO t VALUES (1)");
                awaitLiveRows(watcher, "public.t", 50_001);

                Signals.send(
                        "KILL",
                        List.of(ProcessHandle.of(database.number(
                                        "SELECT pid FROM pg_stat_activity WHERE backend_type = 'walwriter'"))
                                .orElseThrow()));
                watcher.await(Event.Kind.SERVER_RESTARTED, "crash");
                awaitLiveRows(watcher, "public.t", 50_001);

                FrameSum totals = watcher.totals();
                assertThat(totals.get(Metric.LIVE_ROWS.of("public.t"))
                                .orElseThrow()
                                .min())
                        .isEqualTo(50_000);
                assertThat(totals.get(Metric.BLOAT_GROWTH_BYTES.of())
                                .orElseThrow()
                                .max())
                        .isLessThan(50_000);
                assertThat(totals.total(Metric.ROWS_INSERTED)).isEqualTo(1);
                // With checksums, reading the table logs its 2 MB once. A position taken for a rise would be over 16
                // MB.
                assertThat(totals.total(Metric.WAL_BYTES)).isLessThan(4 << 20);
                Arrays.stream(Metric.values())
                        .filter(metric -> metric.kind() == Metric.Kind.COUNTER)
                        .forEach(counter -> assertThat(totals.all(counter).values())
                                .as(counter.label())
                                .allMatch(bucket -> bucket.min() >= 0));

                server.restart();
                watcher.await(Event.Kind.SERVER_RESTARTED, "restart");
                assertThat(watcher.events(Event.Kind.STATISTICS_RESET)).hasSize(1);
            }
        }
    }

    @Test
    void ofManyTablesTheWorstAreNamedAndTheRestSummed() throws Exception {
        manyTables(700);
    }

    @Test
    @Tag("long")
    void alsoOfTenThousand() throws Exception {
        manyTables(10_000);
    }

    private static void manyTables(int tables) throws Exception {
        try (TestServer server = new TestServer(null, Map.of("autovacuum", "off"))) {
            TestDatabase database = server.emptyDatabase();
            database.execute("DO $$ BEGIN FOR i IN 1.." + tables
                    + " LOOP EXECUTE format('CREATE TABLE t%s AS SELECT 1 AS i', i); COMMIT; END LOOP; END $$");
            Await.until(
                    "the rows are counted",
                    () -> database.number("SELECT sum(n_live_tup) FROM pg_stat_user_tables") == tables);
            try (Watcher watcher = new Watcher(database, "sampling.bloatBudget=10kB")) {
                database.execute("INSERT INTO t654 SELECT generate_series(1, 50000)", "DELETE FROM t654");
                Await.until(
                        "the worst table is named",
                        () -> Objects.equals(watcher.sample().last(Metric.DEAD_ROWS.of("public.t654")), 50_001L));

                FrameSum sample = watcher.sample();
                assertThat(watcher.level(Metric.TABLES_WATCHED.of())).isEqualTo(tables);
                assertThat(sample.latest(Metric.LIVE_ROWS))
                        .hasSize(TopRelations.PLACES + 1)
                        .containsKey(Metric.LIVE_ROWS.of(Metric.OTHERS));
                assertThat(sample.latest(Metric.LIVE_ROWS).values().stream()
                                .mapToDouble(Double::doubleValue)
                                .sum())
                        .isEqualTo(tables - 1);
                assertThat(watcher.totals().total(Metric.ROWS_DELETED)).isEqualTo(50_001);
                assertThat(watcher.totals().all(Metric.DEAD_ROWS))
                        .as("series last")
                        .hasSizeLessThan(2 * TopRelations.PLACES);
            }
        }
    }
}
