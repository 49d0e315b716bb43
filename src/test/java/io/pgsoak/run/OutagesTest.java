package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.diagnosis.stats.OutageTracker;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Severity;
import io.pgsoak.os.Signals;
import io.pgsoak.postgres.Database;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Relay;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Real outages under a real run. These mostly wait, so they do it side by side. */
@Execution(ExecutionMode.CONCURRENT)
class OutagesTest {
    private static final String MARKS =
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgsoak guard'";
    private static final String NEXT_ORDERS = "SELECT sum(d_next_o_id) FROM pgsoak.district";

    @Test
    @LongInCi
    void everyKindOfOutageIsOnTheTimelineAndLosesNoCommit(@TempDir Path directory) throws Throwable {
        TestDatabase admin = TestServer.shared().loadedDatabase();
        TestDatabase database = admin.asNewRole("IN ROLE pgsoak");
        String role = "ALTER ROLE " + database.address().user();
        long ordersBefore = admin.number(NEXT_ORDERS);
        try (Relay network = new Relay(database.port());
                LiveSoak soak = new LiveSoak(
                        directory,
                        "target.url=" + network.url(database),
                        "sampling.interval=1s",
                        "target.diskCapacity=unlimited")) {
            soak.awaitSeconds(3);
            assertThat(soak.events(Event.Kind.OUTAGE_BEGAN)).isEmpty();

            assertThat(admin.cut("guard")).isOne();
            Event cut = soak.after(() -> admin.cut("load"), Event.Kind.OUTAGE);
            assertThat(cut.subject()).isEqualTo("connections_lost");
            assertThat(cut.figures()).containsKeys("seconds", OutageTracker.RECOVERY);

            for (List<String> refusal : List.of(
                    List.of(" SET default_transaction_read_only = on", " RESET ALL", "25006"),
                    List.of(" CONNECTION LIMIT 0", " CONNECTION LIMIT -1", "53300"))) {
                admin.execute(role + refusal.get(0));
                admin.cut("load");
                assertThat(soak.awaitFiring(AlertName.TARGET_DOWN).diagnosis().evidence())
                        .contains(refusal.get(2));
                admin.execute(role + refusal.get(1));
                awaitOutageOf(soak, refusal.get(2));
                Await.until("it is up", () -> soak.firing(AlertName.TARGET_DOWN).isEmpty());
            }

            network.forget();
            assertThat(awaitOutageOf(soak, "no answer came").subject()).isEqualTo("unresponsive");

            Await.until("the data is marked as in use again", () -> admin.number(MARKS) > 0);

            Summary summary = soak.end();
            assertThat(summary.outages().size()).isGreaterThanOrEqualTo(4);
            assertThat(summary.commitsLost()).isZero();
            assertThat(summary.unknownOutcomes()).isGreaterThanOrEqualTo(8);
            assertThat(admin.number(NEXT_ORDERS) - ordersBefore - summary.committedNewOrders())
                    .isBetween(0L, summary.unknownOutcomes());
            assertThat(summary.consistency().consistent()).isTrue();
        }
    }

    @Test
    @LongInCi
    void aClientThatWaitsForALockIsLeftWaiting(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (LiveSoak soak = new LiveSoak(directory, "target.url=" + database.url(), "sampling.interval=1s");
                Handle blocker = database.jdbi().open()) {
            soak.awaitSeconds(1);
            blocker.begin().execute("LOCK pgsoak.customer");
            soak.awaitSeconds(14);
            blocker.rollback();
            assertThat(soak.awaitSeconds(1).end().unknownOutcomes()).isZero();
        }
    }

    @Test
    @LongInCi
    void promotingAStandbyThatLagsLosesCommits(@TempDir Path directory) throws Exception {
        try (TestServer primary = TestServer.withData()) {
            TestDatabase database = primary.loadedDatabase();
            try (TestServer standby = primary.standby(Map.of())) {
                TestDatabase successor = standby.database(database.address().database());
                String both = "target.url=" + bothHosts(database, successor);
                long acknowledged;
                try (LiveSoak soak = new LiveSoak(directory, both)) {
                    soak.awaitSeconds(2);
                    successor.execute("ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()");
                    soak.awaitSeconds(2);
                    Signals.send("QUIT", List.of(primary.postmaster()));
                    soak.awaitFiring(AlertName.TARGET_DOWN);
                    assertThat(soak.awaitSeconds(1).events(Event.Kind.COMMITS_LOST))
                            .as("a standby may just be behind")
                            .isEmpty();
                    acknowledged = soak.summary().committedNewOrders();
                }
                long survivors = successor.number(NEXT_ORDERS) - 10 * 3001;

                // It is resumed while no host accepts writes, and has only its store to remember the commits by.
                try (LiveSoak soak = new LiveSoak(directory, both)) {
                    Thread.sleep(2000);
                    successor.execute("SELECT pg_promote()");
                    assertThat(soak.awaitFiring(AlertName.COMMITS_LOST)
                                    .diagnosis()
                                    .severity())
                            .isEqualTo(Severity.PROBLEM);
                    Summary summary = soak.awaitSeconds(2).end();
                    assertThat(summary.commitsLost())
                            .isPositive()
                            .isBetween(acknowledged - survivors, acknowledged - survivors + 2);
                    assertThat(summary.verdict()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
                    assertThat(summary.consistency().consistent()).isTrue();
                }
            }
        }
    }

    @Test
    void whatIsWatchedFollowsASwitchoverAndAWrongPasswordIsNamed(@TempDir Path directory) throws Throwable {
        try (TestServer first = new TestServer(null, Map.of());
                TestServer second = first.standby(Map.of())) {
            TestDatabase old = first.database("postgres");
            TestDatabase successor = second.database("postgres");
            String both = bothHosts(old, successor);
            assertThatThrownBy(() -> new Database(ConnectionString.parse(
                                    both.replace(old.address().password(), "wrong"), Map.of()))
                            .checkServer())
                    .hasMessageContaining("password authentication failed");

            try (LiveSoak soak =
                    new LiveSoak(directory, "target.url=" + both, "workload.type=none", "sampling.interval=1s")) {
                soak.awaitSeconds(1)
                        .after(
                                () -> {
                                    old.execute(
                                            "ALTER SYSTEM SET default_transaction_read_only = on",
                                            "SELECT pg_reload_conf()");
                                    successor.execute("SELECT pg_promote()");
                                },
                                Event.Kind.SERVER_RESTARTED);
                Await.until(
                        "no sampler is left behind",
                        () -> old.number(
                                        "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgsoak sampler'")
                                == 0);
            }
        }
    }

    private static String bothHosts(TestDatabase first, TestDatabase second) {
        return first.url().replace(":" + first.port(), ":" + first.port() + ",127.0.0.1:" + second.port());
    }

    @Test
    @LongInCi
    void aPrivateServerThatCrashesIsRestartedAndMayLoseAsynchronousCommits(@TempDir Path directory) throws Throwable {
        Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxr-xr-x"));
        try (LiveSoak soak = new LiveSoak(
                directory,
                "target.managed.settings.synchronous_commit=off",
                "target.managed.settings.fsync=off",
                "target.managed.settings.autovacuum=off",
                "target.managed.settings.bgwriter_lru_maxpages=0")) {
            soak.awaitSeconds(2);
            ProcessHandle postmaster = TestServer.postmasterOf(directory.resolve("postgres/data"));
            List<ProcessHandle> walWriter = List.of(TestServer.walWriterOf(postmaster));
            Signals.send("STOP", walWriter);
            soak.awaitSeconds(2);
            soak.after(
                    () -> Signals.send(
                            "KILL",
                            Stream.concat(Stream.of(postmaster), postmaster.children())
                                    .toList()),
                    Event.Kind.SERVER_REVIVED);

            Alert lost = soak.awaitFiring(AlertName.COMMITS_LOST);
            assertThat(lost.diagnosis().severity()).isEqualTo(Severity.NOTICE);
            assertThat(lost.diagnosis().evidence()).contains("synchronous_commit is off");
            Summary summary = soak.awaitSeconds(2).end();
            assertThat(summary.outages()).isNotEmpty();
            assertThat(summary.consistency().consistent()).isTrue();
        } finally {
            TestServer.deleteServerIn(directory);
        }
    }

    private static Event awaitOutageOf(LiveSoak soak, String text) throws Exception {
        Supplier<Optional<Event>> found = () -> soak.events(Event.Kind.OUTAGE).stream()
                .filter(outage -> outage.text().contains(text))
                .findFirst();
        Await.until("an outage with " + text + " is over", () -> found.get().isPresent());
        return found.get().orElseThrow();
    }
}
