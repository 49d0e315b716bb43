package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Relay;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A black hole, and the command to stop, in each phase of a run. These mostly wait, so they do it side by side. */
@Execution(ExecutionMode.CONCURRENT)
class PhasesTest {
    private final TestDatabase database = TestServer.shared().emptyDatabase();

    @TempDir
    Path directory;

    @ParameterizedTest
    @CsvSource({
        "pgbench, pg_advisory_lock(",
        "pgbench, generate_series(1",
        "pgbench, VACUUM (FREEZE",
        "pgbench, pg_advisory_lock_shared",
        "ingest, FORMAT binary",
        "pgbench, row_to_json(violation)"
    })
    @LongInCi
    void aRunOutlastsABlackHole(String workload, String statement) throws Exception {
        try (Relay network = new Relay(database.port())) {
            network.blackHoleAt(statement);

            try (LiveSoak soak = new LiveSoak(
                    directory,
                    "target.url=" + network.url(database) + "?connect_timeout=3",
                    "workload.type=" + workload,
                    "workload.duration=",
                    "workload.transactions=20",
                    "sampling.sliceInterval=never")) {
                Summary summary = soak.awaitEnd();

                assertThat(network.hasTriggered()).isTrue();
                assertThat(summary.state()).isEqualTo(Run.State.FINISHED);
                assertThat(summary.consistency().consistent()).isTrue();
                assertThat(summary.commitsLost()).isZero();
                Await.until(
                        "no lost session keeps others from loading",
                        () -> database.number(
                                        "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database() AND locktype = 'advisory' AND mode = 'ExclusiveLock'")
                                == 0);
            }
        }
    }

    @Test
    void stopEndsTheLoadingOfData() throws Exception {
        Path setUp = Files.writeString(directory.resolve("setup.sql"), "SELECT pg_sleep(3600);");
        String sleeping =
                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'PgSleep'";
        LiveSoak soak = new LiveSoak(
                directory, "target.url=" + database.url(), "workload.type=pgbench", "workload.setup=" + setUp);
        Await.until("the set-up is at work", () -> database.number(sleeping) == 1);

        assertThat(soak.context().controls().stopOutsideLoad("20200101-000000", Runnable::run))
                .isEmpty();
        assertThat(soak.context().controls().stopOutsideLoad(null, Runnable::run))
                .isPresent();

        assertThatThrownBy(soak::awaitEnd).hasCauseInstanceOf(StopSignal.Stopped.class);
        assertThat(soak.context().stop().isRequested()).as("a daemon goes on").isFalse();
        Await.until("the set-up is cancelled", () -> database.number(sleeping) == 0);
    }

    @Test
    @LongInCi
    void stopCutsTheFinalCheckShort() throws Exception {
        try (LiveSoak soak = new LiveSoak(
                        directory,
                        "target.url=" + database.url(),
                        "workload.type=pgbench",
                        "workload.script=select-only");
                Handle blocker = database.jdbi().open()) {
            soak.awaitSeconds(1);
            blocker.begin().execute("LOCK pgsoak.pgbench_history");
            soak.command(new OperatorCommand.End());
            Await.until(
                    "the check waits",
                    () -> database.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgsoak set-up' AND wait_event_type = 'Lock'")
                            > 0);

            Summary summary = soak.end();

            blocker.rollback();
            assertThat(summary.state()).isEqualTo(Run.State.STOPPED);
            assertThat(summary.remark()).contains("cut short");
            assertThat(summary.commitsLost()).isZero();
        }
    }

    @Test
    void aLongLoadOnAnUnseenDiskDoesNotBeginButOneThatHasGoesOn() throws Exception {

        TestDatabase role = database.asNewRole("");
        database.execute("GRANT CREATE ON DATABASE " + database.address().database() + " TO "
                + role.address().user());
        String url = "target.url=" + role.url();
        assertThatThrownBy(new LiveSoak(directory, url, "workload.type=ingest")::awaitEnd)
                .hasMessageContaining("disk cannot be seen");
        assertThat(database.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'pgsoak'"))
                .isZero();

        try (LiveSoak soak = new LiveSoak(directory, url, "workload.type=ingest", "target.diskCapacity=unlimited")) {
            soak.awaitSeconds(1);
        }
        try (LiveSoak soak = new LiveSoak(directory, url, "workload.type=ingest")) {
            assertThat(soak.awaitSeconds(1).events(Event.Kind.RUN_RESUMED)).hasSize(1);
        }
    }

    @Test
    void aResumeAfterADropLoadsNothing() throws Exception {
        String[] keys = {"target.url=" + database.url(), "workload.type=pgbench"};
        try (LiveSoak soak = new LiveSoak(directory, keys)) {
            soak.awaitSeconds(1);
        }
        Await.until(
                "its data is free",
                () -> database.number(
                                "SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database() AND locktype = 'advisory'")
                        == 0);
        database.dataset(keys).drop();

        try (LiveSoak soak = new LiveSoak(directory, keys)) {
            Summary summary = soak.awaitEnd();

            assertThat(summary.state()).isEqualTo(Run.State.FAILED);
            assertThat(summary.commitsLost()).isNull();
        }
        assertThat(database.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'pgsoak'"))
                .isZero();
    }
}
