package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.Summary;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A script that fails every time, on a real server. */
@Execution(ExecutionMode.CONCURRENT)
class FailingLoadTest {
    @Test
    void atAFixedRateEveryTransactionIsStillSent(@TempDir Path directory) throws Exception {
        Summary summary = run(directory, "50");
        assertThat(summary.dropped()).isZero();
        // Those due in the last second may be left over on a busy machine.
        assertThat(summary.errors()).isBetween(150L, 210L);
    }

    @Test
    void flatOutTheClientsBackOff(@TempDir Path directory) throws Exception {
        assertThat(run(directory, "null").errors()).isBetween(2L, 30L);
    }

    @Test
    void aStatementThatOutlastsTheRunIsCancelled(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        assertThat(run(directory, database, "SELECT pg_sleep(600);", "workload.duration=2s")
                        .outages())
                .isEmpty();
        assertThat(
                        database.number(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"))
                .isZero();
    }

    private static Summary run(Path directory, String rate) throws Exception {
        return run(
                directory,
                TestServer.shared().emptyDatabase(),
                "INSERT INTO no_such_table VALUES (1);",
                "workload.rate=" + rate,
                "workload.duration=4s");
    }

    private static Summary run(Path directory, TestDatabase database, String sql, String... assignments)
            throws Exception {
        Path script = Files.writeString(directory.resolve("bad.sql"), sql);
        Stream<String> usual =
                Stream.of("target.url=" + database.url(), "workload.type=pgbench", "workload.script=" + script);
        try (LiveSoak soak = new LiveSoak(
                directory, Stream.concat(usual, Stream.of(assignments)).toArray(String[]::new))) {
            return soak.awaitEnd();
        }
    }
}
