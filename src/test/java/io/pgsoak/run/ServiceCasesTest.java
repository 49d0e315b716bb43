package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.app.Exit;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Cases;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Loads that are not served, for different reasons, on a real server. */
@Execution(ExecutionMode.CONCURRENT)
class ServiceCasesTest {
    @TempDir
    Path directory;

    private final TestDatabase database = TestServer.shared().emptyDatabase();

    @Test
    void aShortRunInWhichAllFailsIsUnsustainableAndQuotesTheServer() throws Exception {
        try (LiveSoak soak =
                Cases.soak(directory, database, "all-fail", "bad.sql", "workload.duration=2s", "alerts.window=20s")) {
            Summary summary = soak.awaitEnd();
            assertThat(Exit.of(summary)).isEqualTo(Exit.BAD_ANSWER);
            assertThat(summary.verdictReason()).contains("relation \"no_such_table\" does not exist");
        }
    }

    @Test
    void transactionsThatFailAreNoBacklog() throws Exception {
        try (LiveSoak soak = Cases.soak(
                directory,
                database,
                "errors-called-backlog",
                "mixed.sql",
                "workload.rate=100",
                "workload.protocol=simple")) {
            soak.awaitFiring(AlertName.ERRORS_RISING, alert -> alert.subject().equals("workload"));
            assertThat(soak.awaitSeconds(5).end().alerts())
                    .extracting(AlertView::name)
                    .doesNotContain(AlertName.RATE_NOT_MET);
        }
    }

    @Test
    void aLoadThatSleepsIsNotExcusedByTheHost() throws Exception {
        try (LiveSoak soak = Cases.soak(directory, database, "load-unserved", "slow.sql")) {
            Alert alert = soak.awaitFiring(AlertName.RATE_NOT_MET, Alert::isUnresolvedProblem);
            assertThat(alert.diagnosis().evidence()).contains("PgSleep");
        }
    }

    @Test
    void oneRowThatSerialisesTheLoadIsNamedAndNoMoreClientsAreAdvised() throws Exception {
        try (LiveSoak soak = Cases.soak(directory, database, "hot-row", "hot.sql", "workload.clients=8")) {
            Diagnosis found = soak.awaitFiring(
                            AlertName.RATE_NOT_MET,
                            alert -> alert.diagnosis().evidence().contains("one row of pgsoak.counter"))
                    .diagnosis();
            assertThat(found.cause()).isEqualTo(Cause.HOT_ROW);
            assertThat(found.evidence()).contains("`UPDATE counter SET v=v+? WHERE id=?`");
            assertThat(found.advice()).doesNotContain("pg_terminate_backend", "workload.clients", "add clients");
            assertThat(soak.summary().statements())
                    .as("timed by pgsoak, without the extension")
                    .singleElement()
                    .satisfies(statement -> assertThat(statement.query()).isEqualTo("hot line 2"));
        }
    }

    @Test
    void aStallNamesWhoBlockedForMostOfIt() throws Exception {
        ExecutorService thread = Executors.newSingleThreadExecutor();
        try (LiveSoak soak = Cases.soak(directory, database, "lock-queue-blames-last-holder", "add.sql");
                Handle report = database.jdbi().open()) {
            soak.awaitSeconds(3);
            report.execute("SET application_name = 'report'; BEGIN; SELECT count(*) FROM pgsoak.ev");
            Future<?> migration = thread.submit(
                    () -> database.execute(
                            "SET application_name = 'migration'; BEGIN; ALTER TABLE pgsoak.ev ADD COLUMN z int; SELECT pg_sleep(3); COMMIT"));
            soak.awaitFiring(AlertName.THROUGHPUT_STALL);
            soak.awaitSeconds(6);
            report.execute("COMMIT");
            migration.get();
            assertThat(soak.end().alerts())
                    .filteredOn(alert -> alert.name() == AlertName.THROUGHPUT_STALL)
                    .anySatisfy(alert -> assertThat(alert.evidence())
                            .containsPattern("\\(report\\), idle in transaction, blocks")
                            .contains(
                                    "for user pgsoak in database test",
                                    "from 127.0.0.1",
                                    "`SELECT count(*) FROM pgsoak.ev`"));
        } finally {
            thread.shutdownNow();
        }
    }

    @Test
    @LongInCi
    void aStandbyThatFallsBehindIsAProblemAndOneThatIsDelayedIsNot() throws Exception {
        try (TestServer primary = new TestServer(null, Map.of())) {
            TestDatabase written = primary.emptyDatabase();
            try (TestServer follower = primary.standby(Map.of("wal_receiver_status_interval", "1s"))) {
                TestDatabase standby = follower.database("postgres");
                standby.execute("ALTER SYSTEM SET recovery_min_apply_delay = '1h'", "SELECT pg_reload_conf()");
                try (LiveSoak soak = Cases.soak(
                        directory,
                        written,
                        "lock-queue-blames-last-holder",
                        "add.sql",
                        "target.standbys=['"
                                + follower.database(written.address().database())
                                        .url() + "']")) {
                    Summary delayed = soak.awaitSeconds(22).summary();
                    assertThat(delayed.alerts()).noneMatch(alert -> alert.name() == AlertName.STANDBY_LAGGING);
                    assertThat(Cases.check(delayed.checks(), "replication").status())
                            .isEqualTo(Check.Status.OK);

                    standby.execute(
                            "SELECT pg_wal_replay_pause()",
                            "ALTER SYSTEM RESET recovery_min_apply_delay",
                            "SELECT pg_reload_conf()");
                    soak.awaitFiring(AlertName.STANDBY_LAGGING, Alert::isUnresolvedProblem);
                    standby.execute("SELECT pg_wal_replay_resume()");
                    Await.until(
                            "it resolves",
                            () -> soak.firing(AlertName.STANDBY_LAGGING).isEmpty());
                }
            }
        }
    }
}
