package io.pgsoak.sample.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.assertj.core.api.Assumptions.assumeThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.postgres.Database;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.TpccLoad;
import io.pgsoak.testing.Watcher;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Every sampler, on the usual server or on each version in {@code -Dpostgres.versions=13,18}, from conda-forge. */
@ParameterizedClass
@MethodSource("versions")
class SamplersTest {
    private static TestServer server;
    private static String binDir;

    @org.junit.jupiter.params.Parameter
    String version;

    private TestDatabase database;

    static List<String> versions() {
        return TestServer.versions();
    }

    @BeforeParameterizedClassInvocation
    static void start(String version) throws Exception {
        binDir = TestServer.binDirOf(version);
        server = new TestServer(
                binDir,
                Map.of(
                        "shared_preload_libraries",
                        "pg_stat_statements",
                        "max_prepared_transactions",
                        "1",
                        "track_io_timing",
                        "on",
                        "archive_mode",
                        "on",
                        "archive_command",
                        "true hunter2"));
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        server.close();
    }

    @BeforeEach
    void createDatabase() {
        database = server.emptyDatabase();
        database.execute(
                "CREATE TABLE t (i int PRIMARY KEY, n int) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 77)",
                "INSERT INTO t SELECT generate_series(1, 1000), 0");
    }

    private int major() {
        return database.database().checkServer().major();
    }

    @Test
    void underLoadEverySeriesThatTheVersionHasIsThere() throws Exception {
        TestDatabase loaded = server.loadedDatabase();
        loaded.execute(
                "CREATE EXTENSION pg_stat_statements", "SELECT pg_create_physical_replication_slot('kept', true)");
        try (TpccLoad load = new TpccLoad(loaded, "workload.clients=1");
                Watcher watcher = new Watcher(
                        loaded,
                        "target.diskCapacity=1TB",
                        "sampling.queries.orders=SELECT count(*) FROM pgsoak.district; -- ten")) {
            Await.until(
                    "sessions are seen to be active",
                    () -> !watcher.sample().all(Metric.WAIT_SECONDS).isEmpty());
            load.awaitMore(Metric.TRANSACTIONS, 400);
            assertThat(Workloads.withData(Configs.of("workload.warehouses=1")).slice(3))
                    .hasSize(7)
                    .allMatch(slice -> loaded.number("SELECT violations FROM (" + slice.count("true") + ") s") == 0);
            watcher.sample();
            watcher.sample();

            // The driver's, those that other tests cause, and those that depend on this machine.
            Pattern elsewhere = Pattern.compile(
                    "(THROUGHPUT|TRANSACTION|RATE_SCHEDULED|WAL_SIZE_BOUND|ROWS_WRITTEN|ZERO|LONGEST_SILENCE|CLIENTS|CONSISTENCY|UPKEEP|DRIVER_(?!CPU)|FORECAST|RELATION_(UNEXPLAINED|TOAST)|DEAD_ROWS_UNCOUNTED|FREEZE_DUE|VACUUM_(PROGRESS|INDEX|ELAPSED|SLEEPING)|STATEMENT_(LONGEST|WAIT|TEMP|READS)|TABLE_GIN|TWIN|SLOT_(UNDECODED|SPILL)|REPLICA|STANDBY|POOL|NODE|CLUSTER|DRIVERS|HOST_(PRESSURE|CPU_FREQ)|DISK_(?!FREE)).*"
                            + (major() < 14 ? "|WAL_(RECORDS|FULL|BUFFERS).*" : "") + (major() < 16 ? "|IO_.*" : ""));
            assertThat(Arrays.stream(Metric.values())
                            .filter(metric -> !elsewhere.matcher(metric.name()).matches()
                                    && watcher.totals().all(metric).isEmpty()))
                    .as(watcher.unavailable())
                    .isEmpty();
            assertThat(watcher.unavailable().contains("pg_stat_io came with")).isEqualTo(major() < 16);
            assertThat(watcher.level(Metric.USER_QUERY_VALUE.of("orders"))).isEqualTo(10);
            assertThat(watcher.level(Metric.LIVE_ROWS.of("pgsoak.stock"))).isCloseTo(100_000, withinPercentage(8));
            assertThat(watcher.level(Metric.SLOT_RETAINED_BYTES.of("kept"))).isPositive();
            assertThat(watcher.totals().total(Metric.WAL_BYTES)).isPositive();
            assertThat(watcher.events(Event.Kind.STATEMENT))
                    .anyMatch(event -> event.text().contains("tpcc_"));
        } finally {
            loaded.execute("SELECT pg_drop_replication_slot('kept')");
        }
    }

    @Test
    void aCheckpointAndAChangedSettingAreOnTheTimelineAndInNoSecretsWay() throws Exception {
        try (Watcher watcher = new Watcher(database)) {
            database.execute("UPDATE t SET n = 1", "CHECKPOINT");
            Event checkpoint = watcher.await(Event.Kind.CHECKPOINT, "requested");
            assertThat(checkpoint.until()).isAfterOrEqualTo(checkpoint.at());
            assertThat(checkpoint.figures()).containsKeys("writeSeconds", "syncSeconds");
            // Before version 15, creating the database took checkpoints too, which may be reported this late.
            assertThat(watcher.totals().total(Metric.CHECKPOINTS, "requested")).isBetween(1L, major() < 15 ? 3L : 1L);

            database.execute("ALTER SYSTEM SET work_mem = '5MB'", "SELECT pg_reload_conf()");
            assertThat(watcher.await(Event.Kind.SETTING_CHANGED, "work_mem").text())
                    .isEqualTo("work_mem changed from '4MB' to '5MB'.");
            assertThat(watcher.events(Event.Kind.SETTING_CHANGED)).hasSize(1);

            database.execute(
                    "ALTER TABLE t SET (fillfactor = 50)",
                    "ALTER DATABASE " + database.address().database() + " SET app.key = 'hunter2'");
            assertThat(watcher.await(Event.Kind.SETTING_CHANGED, "public.t").text())
                    .endsWith("fillfactor=50).");
            assertThat(watcher.await(Event.Kind.SETTING_CHANGED, "app.key for the database")
                            .text())
                    .doesNotContain("hunter2");

            ObjectNode manifest = watcher.manifest();
            assertThat(manifest.at("/server/settings/work_mem").asText()).isEqualTo("5MB");
            assertThat(manifest.at("/server/settings").has("statement_timeout")).isFalse();
            assertThat(manifest.at("/server/relationOptions/public.t/autovacuum_vacuum_threshold")
                            .asText())
                    .isEqualTo("77");
            assertThat(manifest.at("/serverHost/fileSystem/type").asText()).isNotEmpty();
            assertThat(manifest.toString()).contains("plpgsql").doesNotContain("hunter2");
            assertThat(watcher.level(Metric.VACUUM_TRIGGER_ROWS.of("public.t"))).isEqualTo(77);
        }
    }

    @Test
    void pagesAreCountedAlikeOnEveryVersion() throws Exception {
        int pages = 1000;
        try (Watcher watcher = new Watcher(database)) {
            // From 16 on COPY adds many pages at once, and 18 counts that as one operation.
            database.execute(
                    "CREATE TABLE wide (t text) WITH (fillfactor = 10, autovacuum_enabled = off)",
                    "COPY wide FROM PROGRAM 'yes " + "x".repeat(900) + " | head -" + pages + "'",
                    "CHECKPOINT");
            Await.until("the new pages count as written", () -> {
                watcher.sample();
                return watcher.totals().total(Metric.BGWRITER_BUFFERS, "backend") >= pages;
            });
            if (major() >= 16) {
                // A table that is rewritten is not in the cache, and is then read many pages at once.
                database.execute("VACUUM FULL wide", "SELECT count(*) FROM wide");
                for (String operation : List.of("extend", "read")) {
                    Await.until(operation + "s count in pages", () -> {
                        watcher.sample();
                        Bucket counted = watcher.totals()
                                .all(Metric.IO_OPERATIONS)
                                .get(Metric.IO_OPERATIONS.of("client backend", operation));
                        return counted != null && counted.sum() >= pages;
                    });
                }
            }
        }
    }

    @Test
    void whoHoldsTheHorizonAndWhoBlocksWhom() throws Exception {
        ExecutorService waiter = Executors.newSingleThreadExecutor();
        try (Watcher watcher = new Watcher(database);
                Handle holder = database.jdbi().open();
                Handle harmless = database.jdbi().open()) {
            harmless.execute("BEGIN");
            holder.execute("BEGIN; UPDATE t SET n = 1 WHERE i = 1");
            String pid = "pid "
                    + holder.createQuery("SELECT pg_backend_pid()")
                            .mapTo(int.class)
                            .one() + " (pgsoak test";
            Future<?> blocked = waiter.submit(() -> database.execute("UPDATE t SET n = 2 WHERE i = 1"));
            assertThat(watcher.await(Event.Kind.BLOCKING, pid).text())
                    .contains("idle in transaction, blocks 1 session with a row of public.t");
            assertThat(watcher.totals().total(Metric.WAIT_SECONDS, "Lock:transactionid"))
                    .isPositive();

            database.execute("UPDATE t SET n = 3 WHERE i = 2");
            watcher.sample();
            watcher.skip(Duration.ofSeconds(10));
            assertThat(watcher.await(Event.Kind.HORIZON_HELD, "session").text()).startsWith(pid);

            holder.execute("PREPARE TRANSACTION 'forgotten'");
            watcher.sample();
            watcher.skip(Duration.ofSeconds(10));
            assertThat(watcher.await(Event.Kind.HORIZON_HELD, "prepared_transaction")
                            .text())
                    .contains("'forgotten'");
            database.execute("ROLLBACK PREPARED 'forgotten'");
            blocked.get();
            assertThat(watcher.sample().last(Metric.HORIZON_AGE_XIDS.of("prepared_transaction")))
                    .isZero();
        } finally {
            waiter.shutdownNow();
        }
    }

    @Test
    void theLogIsFollowedInEveryFormatAcrossRotation() throws Exception {
        for (String format : major() < 15 ? List.of("csvlog", "stderr") : List.of("csvlog", "jsonlog", "stderr")) {
            String table = "slow " + format;
            database.execute("ALTER SYSTEM SET log_destination = '" + format + "'", "SELECT pg_reload_conf()");
            Await.until(
                    "the log is " + format,
                    () -> database.text("SELECT pg_current_logfile('" + format
                                    + "') IS NOT NULL AND current_setting('log_destination') = '" + format + "'")
                            .equals("t"));
            try (Watcher watcher = new Watcher(database)) {
                database.execute(
                        "ALTER SYSTEM SET log_filename = '" + format + ".%H'",
                        "SELECT pg_reload_conf()",
                        "UPDATE t SET i = -i");
                Event vacuum = watcher.await(Event.Kind.AUTOVACUUM, "public.t");
                assertThat(vacuum.figures()).containsKeys("rowsRemoved", "rowsNotRemovable", "seconds");

                database.execute(
                        "CREATE TABLE \"" + table
                                + "\" WITH (autovacuum_vacuum_cost_limit = 1, autovacuum_vacuum_cost_delay = 100) AS SELECT generate_series(1, 50000) i");
                Await.until(
                        "the slow vacuum runs",
                        () -> watcher.sample().last(Metric.VACUUM_INDEX_PASSES.of("public.\"" + table + "\"")) != null);
                assertThat(watcher.totals().all(Metric.VACUUM_PROGRESS_RATIO).keySet())
                        .anyMatch(key -> key.subject().contains(table));
                database.execute("DROP TABLE \"" + table + "\"", "CHECKPOINT");
                watcher.await(Event.Kind.AUTOVACUUM_CANCELLED, "public." + table);
                assertThat(watcher.await(Event.Kind.CHECKPOINT_LOGGED, "complete")
                                .figures())
                        .containsKey("syncSeconds");
                assertThat(watcher.totals().total(Metric.AUTOVACUUMS_CANCELLED)).isEqualTo(1);
            }
        }
    }

    @Test
    void aGaugeThatFailsOrWritesCostsOnlyItself() throws Exception {
        try (Watcher watcher = new Watcher(
                database,
                "sampling.queries.a_typo=SELEC 1",
                "sampling.queries.b_writes=DELETE FROM t RETURNING i",
                "sampling.queries.c_text=SELECT 'x'",
                "sampling.queries.d_open=BEGIN; SELECT 1",
                "sampling.queries.e_good=SELECT count(*) FROM t WHERE NOT '{}'::jsonb ? 'a'")) {
            assertThat(watcher.level(Metric.USER_QUERY_VALUE.of("e_good"))).isEqualTo(1000);
            assertThat(watcher.unavailable())
                    .contains(
                            "a_typo, which fails: syntax error",
                            "read-only transaction",
                            "c_text, which does not give one row with one number");
            Await.until(
                    "no transaction is left open",
                    () -> database.number("SELECT count(*) FROM pg_stat_activity WHERE state = 'idle in transaction'")
                            == 0);
        }
    }

    @Test
    void aUserWithoutPrivilegesIsToldWhatToGrant() throws InterruptedException {
        TestDatabase nobody = database.asNewRole("");
        try (Watcher watcher = new Watcher(nobody)) {
            assertThat(watcher.level(Metric.DEAD_ROWS.of("public.t"))).isZero();
            assertThat(watcher.level(Metric.AUTOVACUUM_WORKERS.of())).isNull();
            assertThat(watcher.unavailable())
                    .contains("GRANT pg_monitor TO " + nobody.address().user() + ";")
                    .doesNotContain("The server answers");
        }
    }

    @Test
    @Tag("long")
    void aVacuumIsOneVacuumWithItsParallelWorkersAndBesideThatOfItsToast() throws Exception {
        database.execute(
                "CREATE TABLE wide (i int, big text) WITH (autovacuum_enabled = off)",
                "ALTER TABLE wide ALTER big SET STORAGE EXTERNAL",
                "INSERT INTO wide SELECT generate_series(1, 130), repeat('x', 40000)",
                "CREATE INDEX ON wide (lpad(i::text, 400)) WITH (fillfactor = 10)",
                "CREATE INDEX ON wide (rpad(i::text, 400)) WITH (fillfactor = 10)",
                "DELETE FROM wide WHERE i % 2 = 0",
                "DROP TABLE t");
        String slowly = "SET vacuum_cost_delay = 100; SET vacuum_cost_limit = 1; SET min_parallel_index_scan_size = 0";
        String toast = database.text("SELECT reltoastrelid::regclass FROM pg_class WHERE relname = 'wide'");
        String vacuums = " FROM pg_stat_activity WHERE datname = current_database() AND query LIKE 'VACUUM%'";
        ExecutorService sessions = Executors.newCachedThreadPool();
        try (Watcher watcher = new Watcher(database)) {
            Future<?> owner = sessions.submit(() -> database.execute(slowly, "VACUUM (PARALLEL 1) wide"));
            Future<?> other = sessions.submit(() -> database.execute(slowly, "VACUUM " + toast));
            Await.until(
                    "both vacuums and a parallel worker run",
                    () -> database.number("SELECT count(backend_xmin)" + vacuums) == 3);
            database.execute("SELECT txid_current()");
            FrameSum sample = watcher.sample();

            assertThat(List.of(owner, other)).noneMatch(Future::isDone);
            assertThat(sample.last(Metric.VACUUM_RUNNING.of("public.wide"))).isOne();
            assertThat(sample.last(Metric.VACUUM_LOCKED_OUT.of("public.wide"))).isZero();
            assertThat(sample.last(Metric.HORIZON_AGE_XIDS.of("session"))).isZero();
            assertThat(sample.all(Metric.VACUUM_PROGRESS_RATIO).keySet())
                    .containsExactly(Metric.VACUUM_PROGRESS_RATIO.of("public.wide", "vacuuming indexes"));
        } finally {
            database.execute("SELECT pg_cancel_backend(pid)" + vacuums);
            sessions.shutdown();
        }
    }

    @Test
    void theSnapshotOfASubscribersFirstCopyIsNoStandbysFeedback() throws Exception {
        Database sender =
                new Database(database.address().with("replication", "database").with("preferQueryMode", "simple"));
        try (Connection connection = sender.connect("test");
                Statement statement = connection.createStatement()) {
            statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ");
            statement.execute("SELECT count(*) FROM t");
            database.execute("SELECT txid_current()");

            try (Watcher watcher = new Watcher(database)) {
                assertThat(watcher.level(Metric.HORIZON_AGE_XIDS.of("standby_feedback")))
                        .isZero();
                assertThat(watcher.level(Metric.HORIZON_AGE_XIDS.of("session"))).isPositive();
            }
        }
    }

    @Test
    void aHalfDroppedDatabaseDoesNotAgeTheServer() throws Exception {
        String dropped = server.emptyDatabase().address().database();
        database.execute(
                "UPDATE pg_database SET datconnlimit = -2, datfrozenxid = '3' WHERE datname = '" + dropped + "'");
        long age = database.number("SELECT age(datfrozenxid) FROM pg_database WHERE datname = '" + dropped + "'");

        try (Watcher watcher = new Watcher(database)) {
            assertThat(watcher.level(Metric.SERVER_AGE_XIDS.of())).isLessThan(age);
        } finally {
            database.execute("DROP DATABASE " + dropped);
        }
    }

    @Test
    void theNewerLimitsOnTransactionsAndWorkersAreKnown() throws Exception {
        assumeThat(major()).isGreaterThanOrEqualTo(17);
        try (Watcher watcher = new Watcher(database)) {
            database.execute(
                    "ALTER SYSTEM SET transaction_timeout = '1h'",
                    "ALTER SYSTEM SET autovacuum_max_workers = 100",
                    "SELECT pg_reload_conf()");

            assertThat(watcher.await(Event.Kind.SETTING_CHANGED, "transaction_timeout")
                            .text())
                    .endsWith("to '1h'.");
            // Version 17 takes more workers only at a restart.
            assertThat(watcher.sample().last(Metric.AUTOVACUUM_MAX_WORKERS.of()))
                    .isEqualTo(database.number("SELECT current_setting('"
                            + (major() < 18 ? "autovacuum_max_workers" : "autovacuum_worker_slots") + "')::int"));
        } finally {
            database.execute(
                    "ALTER SYSTEM RESET transaction_timeout",
                    "ALTER SYSTEM RESET autovacuum_max_workers",
                    "SELECT pg_reload_conf()");
            Await.until(
                    "the settings are back",
                    () -> database.text("SHOW transaction_timeout").equals("0"));
        }
    }

    @Test
    void oneProcessThatIsReplacedIsNoCrashEvenWithoutPrivileges() throws Exception {
        assumeThat(major()).isGreaterThanOrEqualTo(18);
        long worker = database.number("SELECT min(pid) FROM pg_stat_activity WHERE backend_type = 'io worker'");
        try (Watcher watcher = new Watcher(database.asNewRole(""))) {
            assertThat(new ProcessBuilder("sh", "-c", "kill -INT " + worker)
                            .start()
                            .waitFor())
                    .isZero();
            Await.until(
                    "the worker is gone",
                    () -> database.number("SELECT count(*) FROM pg_stat_activity WHERE pid = " + worker) == 0);
            watcher.sample();

            assertThat(watcher.events(Event.Kind.SERVER_RESTARTED)).isEmpty();
        }
    }

    @Test
    @Tag("long")
    void aStandbyCountsTheRestartpointsThatItMakesAndItsSlotHoldsNothingOnceLost() throws Exception {
        try (TestServer leader = new TestServer(binDir, Map.of())) {
            TestDatabase primary = leader.database("postgres");
            primary.execute("CREATE TABLE t (i int)", "SELECT pg_create_physical_replication_slot('kept', true)");
            try (TestServer follower = leader.standby(Map.of(
                    "primary_slot_name", "kept", "hot_standby_feedback", "on", "wal_receiver_status_interval", "1s"))) {
                assertRestartpoints(primary, follower.database("postgres"));
                Await.until(
                        "the slot has an xmin",
                        () -> primary.number("SELECT count(xmin) FROM pg_replication_slots") == 1);
            }
            primary.execute(
                    "ALTER SYSTEM SET "
                            + (major() < 18 ? "max_slot_wal_keep_size = 0" : "idle_replication_slot_timeout = 1"),
                    "SELECT pg_reload_conf()");
            Await.until("the slot is lost", () -> {
                primary.execute("INSERT INTO t VALUES (1)", "SELECT pg_switch_wal()", "CHECKPOINT");
                return primary.text("SELECT wal_status FROM pg_replication_slots")
                        .equals("lost");
            });

            try (Watcher watcher = new Watcher(primary)) {
                assertThat(primary.number("SELECT age(xmin) FROM pg_replication_slots"))
                        .isPositive();
                assertThat(watcher.level(Metric.HORIZON_AGE_XIDS.of("replication_slot")))
                        .isZero();
                assertThat(watcher.level(Metric.SLOT_RETAINED_BYTES.of("kept"))).isNull();
                assertThat(watcher.level(Metric.WAL_RETAINED_BYTES.of())).isZero();
            }
        }
    }

    private static void assertRestartpoints(TestDatabase primary, TestDatabase standby) throws Exception {
        primary.execute("INSERT INTO t SELECT generate_series(1, 50000)", "CHECKPOINT");
        String position = primary.text("SELECT pg_current_wal_lsn()");
        Await.until(
                "the checkpoint is replayed",
                () -> standby.text("SELECT pg_last_wal_replay_lsn() >= '" + position + "'")
                        .equals("t"));
        try (Watcher watcher = new Watcher(standby)) {
            // Only the first has a checkpoint of the primary to go by.
            standby.execute("CHECKPOINT", "CHECKPOINT", "CHECKPOINT");
            watcher.await(Event.Kind.CHECKPOINT, "requested");
            standby.execute("CHECKPOINT", "CHECKPOINT");
            watcher.sample();

            assertThat(watcher.totals().total(Metric.CHECKPOINTS, "requested")).isOne();
        }
    }
}
