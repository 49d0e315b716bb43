package io.pgsoak.sample;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.Watcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that is a standby, or whose files pgsoak is told of. */
class ElsewhereTest {
    @Test
    void aStandbyHasBloatButNoCountersAndShowsOnItsPrimaryAsLagAndAsAHolder() throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            TestDatabase primary = server.emptyDatabase();
            primary.execute(
                    "CREATE TABLE t WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 50000) i",
                    "DELETE FROM t WHERE i % 2 = 0",
                    "CREATE UNLOGGED TABLE unlogged (i int)",
                    "SELECT pg_create_physical_replication_slot('kept', true)");
            try (TestServer follower = server.standby(Map.of(
                    "primary_slot_name", "kept", "hot_standby_feedback", "on", "wal_receiver_status_interval", "1s"))) {
                TestDatabase standby = follower.database(primary.address().database());
                assertStandby(standby);
                assertFollowed(primary, standby);
            }
            try (Watcher watcher = new Watcher(primary)) {
                assertHeldBy("replication_slot", primary, watcher);
            }
        }
    }

    private static void assertStandby(TestDatabase standby) throws InterruptedException {
        try (Watcher watcher = new Watcher(standby)) {
            assertThat(watcher.level(Metric.DEAD_ROWS.of("public.t"))).isNull();
            assertThat(watcher.sample().total(Metric.AUTOVACUUMS)).isNull();
            assertThat(watcher.level(Metric.LIVE_ROWS.of("public.t"))).isEqualTo(25_000);
            // A page holds 226 rows of one integer.
            assertThat(watcher.level(Metric.RELATION_LIVE_BYTES.of("public.t", "table")))
                    .isCloseTo(25_000L * 8192 / 226, withinPercentage(2));
            assertThat(watcher.level(Metric.WAL_POSITION_BYTES.of())).isPositive();
            assertThat(watcher.unavailable())
                    .contains("A standby does not count them")
                    .doesNotContain("The server answers");
            assertThat(watcher.manifest().at("/server/standby").asBoolean()).isTrue();
            assertThat(watcher.manifest().toString())
                    .contains("primary_conninfo")
                    .doesNotContain(standby.address().password());
        }
    }

    private static void assertFollowed(TestDatabase primary, TestDatabase standby) throws Exception {
        try (Watcher watcher = new Watcher(primary)) {
            standby.execute("SELECT pg_wal_replay_pause()");
            primary.execute("UPDATE t SET i = -i");
            Await.until(
                    "the standby lags",
                    () -> requireNonNullElse(
                                    watcher.sample().last(Metric.REPLICA_LAG_BYTES.of("follower@127.0.0.1")), 0L)
                            > 1 << 20);
            assertHeldBy("standby_feedback", primary, watcher);
        }
    }

    private static void assertHeldBy(String holder, TestDatabase primary, Watcher watcher) throws Exception {
        primary.execute("INSERT INTO t VALUES (0)");
        Await.until(holder + " is named", () -> {
            watcher.skip(Duration.ofSeconds(10));
            watcher.sample();
            return watcher.events(Event.Kind.HORIZON_HELD).stream()
                    .anyMatch(event ->
                            event.subject().equals(holder) && event.text().startsWith("The slot kept"));
        });
    }

    @Test
    void aNamedLogFileIsFollowedThroughHalfLinesRenamesAndTruncation(@TempDir Path directory) throws Exception {
        Path log = Files.writeString(
                directory.resolve("postgresql-15-main.log"), "LOG:  checkpoint starting: before the run\n");
        try (Watcher watcher = new Watcher(TestServer.shared().emptyDatabase(), "target.logFile=" + log)) {
            Files.writeString(
                    log,
                    "[7] me@db LOG:  statement: SELECT 'LOG:  checkpoint starting: forged'\n[7] LOG:  checkpoint sta",
                    StandardOpenOption.APPEND);
            watcher.sample();
            Files.writeString(log, "rting: wal\r\n", StandardOpenOption.APPEND);
            Files.move(log, directory.resolve("postgresql-15-main.log.1"));
            Files.writeString(log, "LOG:  00000: checkpoint starting: time\n");
            watcher.sample();
            Files.copy(log, directory.resolve("postgresql-15-main.log.2"));
            Files.write(log, "LOG:  checkpoint starting: ü\n".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1));
            watcher.sample();
            assertThat(watcher.events(Event.Kind.CHECKPOINT_LOGGED))
                    .extracting(Event::text)
                    .containsExactlyInAnyOrder(
                            "checkpoint starting: wal", "checkpoint starting: time", "checkpoint starting: \uFFFD");
        }
    }
}
