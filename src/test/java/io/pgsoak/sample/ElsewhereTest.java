package io.pgsoak.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.Watcher;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that is a standby, or whose files pgsoak is told of. */
class ElsewhereTest {
    @Test
    void aStandbyHasSizesAndBloatButNoCounters() throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            TestDatabase primary = server.emptyDatabase();
            primary.execute(
                    "CREATE TABLE t WITH (autovacuum_enabled = off) AS SELECT generate_series(1, 50000) i",
                    "DELETE FROM t WHERE i % 2 = 0",
                    "CREATE UNLOGGED TABLE unlogged (i int)");
            Files.createFile(server.dataDirectory().resolve("standby.signal"));
            server.restart();
            try (Watcher watcher = new Watcher(server.database(primary.address().database()))) {
                assertThat(watcher.level(Metric.DEAD_ROWS.of("public.t"))).isNull();
                assertThat(watcher.sample().total(Metric.AUTOVACUUMS)).isNull();
                assertThat(watcher.level(Metric.LIVE_ROWS.of("public.t"))).isEqualTo(25_000);
                assertThat(watcher.level(Metric.RELATION_BLOAT_BYTES.of("public.t", "table")))
                        .isCloseTo(
                                watcher.level(Metric.RELATION_SIZE_BYTES.of("public.t", "table")) / 2,
                                withinPercentage(5));
                assertThat(watcher.level(Metric.WAL_POSITION_BYTES.of())).isPositive();
                assertThat(watcher.unavailable())
                        .contains("A standby does not count them")
                        .doesNotContain("The server answers");
                assertThat(watcher.manifest().at("/server/standby").asBoolean()).isTrue();
            }
        }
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
