package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.report.Summary;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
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
        try (LiveSoak soak = new LiveSoak(
                directory,
                "target.url=" + database.url(),
                "workload.type=pgbench",
                "workload.script=" + Files.writeString(directory.resolve("slow.sql"), "SELECT pg_sleep(600);"),
                "workload.duration=2s")) {
            assertThat(soak.awaitEnd().outages()).isEmpty();
        }
        assertThat(
                        database.number(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'"))
                .isZero();
    }

    private static Summary run(Path directory, String rate) throws Exception {
        Path script = Files.writeString(directory.resolve("bad.sql"), "INSERT INTO no_such_table VALUES (1);");
        try (LiveSoak soak = new LiveSoak(
                directory,
                "target.url=" + TestServer.shared().emptyDatabase().url(),
                "workload.type=pgbench",
                "workload.script=" + script,
                "workload.rate=" + rate,
                "workload.duration=4s")) {
            return soak.awaitEnd();
        }
    }
}
