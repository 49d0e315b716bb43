package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.pgsoak.app.Exit;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** What an operator and the guard do to a real run. */
@Execution(ExecutionMode.CONCURRENT)
class OperatorCommandsTest {
    private static final String CLIENTS =
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgsoak load'";

    @Test
    @LongInCi
    void aPauseAndARateOutlastARestartAndAStopIsFinal(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        String url = "target.url=" + database.url();
        Duration done;
        try (LiveSoak soak = new LiveSoak(directory, url).awaitSeconds(1)) {
            soak.command(new OperatorCommand.Rate(7.0));
            soak.command(new OperatorCommand.Note("<b>swapped</b> the 'disk'"));
            assertThatThrownBy(() -> soak.command(new OperatorCommand.Resume())).hasMessage("The load is not paused.");
            soak.command(new OperatorCommand.Pause());
            Await.until("the clients have gone", () -> database.number(CLIENTS) == 0);
            Thread.sleep(2500);
            done = soak.status().elapsed();
        }
        try (LiveSoak soak = new LiveSoak(directory, url).awaitSeconds(0)) {
            Thread.sleep(2500);
            assertThat(soak.status().paused()).isTrue();
            assertThat(soak.status().elapsed()).isEqualTo(done);
            long before = soak.summary().transactions();
            soak.command(new OperatorCommand.Resume());
            Summary summary = soak.awaitSeconds(3).end();

            assertThat((double) (summary.transactions() - before) / (summary.seconds() - (double) done.toSeconds()))
                    .as("the rate is 7, not 50")
                    .isBetween(1.0, 25.0);
            assertThat(summary.gaps())
                    .extracting(Summary.Gap::reason)
                    .containsSubsequence("paused", "daemon_down", "paused");
            assertThat(summary.orders())
                    .extracting(Summary.Order::kind)
                    .containsExactly("rate_changed", "note", "paused", "unpaused", "stop_ordered");
            assertThat(summary.outages()).isEmpty();
            assertThat(summary.state()).isEqualTo(Run.State.STOPPED);
            assertThat(summary.consistency().consistent()).isTrue();
            assertThat(soak.isDue()).isFalse();
        }
    }

    @Test
    @LongInCi
    void theGuardPausesForAFullTargetGoesOnWhenThereIsRoomAndElseEndsTheRun(@TempDir Path directory) throws Throwable {
        try (TestServer server = TestServer.withData()) {
            TestDatabase database = server.loadedDatabase();
            // WAL grows in lumps, and at first quickly.
            database.execute("ALTER SYSTEM SET full_page_writes = off", "SELECT pg_reload_conf()");
            long used = database.number(
                    "SELECT (SELECT sum(pg_database_size(oid)) FROM pg_database) + sum(size) FROM pg_ls_waldir()");
            // Unlogged, so that dropping it gives all its room back.
            Executable fill = () -> database.execute(
                    "CREATE UNLOGGED TABLE pgsoak.ballast AS SELECT repeat('x', 1000) FROM generate_series(1, 120000)");
            try (LiveSoak soak = new LiveSoak(
                    directory,
                    "target.url=" + database.url(),
                    "target.diskCapacity=" + (used + (120 << 20)) + "B",
                    "sampling.interval=1s",
                    "guard.minFree=16MB",
                    "guard.patience=8s")) {
                assertThat(soak.awaitSeconds(3).events(Event.Kind.PAUSED)).isEmpty();
                soak.after(fill, Event.Kind.PAUSED);
                Await.until(
                        "it stays paused",
                        () -> soak.status().paused()
                                && soak.status().databaseBytes().orElse(0) > 220 << 20);
                soak.after(() -> database.execute("DROP TABLE pgsoak.ballast"), Event.Kind.UNPAUSED);
                soak.awaitSeconds(2).after(fill, Event.Kind.PAUSED);
                assertThatThrownBy(() -> soak.command(new OperatorCommand.Resume()))
                        .isInstanceOf(Controls.Refused.class);

                Summary summary = soak.awaitEnd();
                assertThat(summary.remark()).contains("the target's disk has only");
                assertThat(summary.verdict()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
                assertThat(summary.verdictReason()).contains("Disk filling");
                assertThat(directory.resolve("reports/" + summary.id() + ".txt"))
                        .exists();
                assertThat(soak.isDue()).isFalse();
            }
        }
    }

    @Test
    void theGuardEndsARunWhoseOwnDiskIsNearlyFull(@TempDir Path directory) throws Exception {
        List<String> settings = List.of(
                "target.url=" + TestServer.shared().emptyDatabase().url(),
                "workload.type=none",
                "sampling.interval=1s",
                "guard.patience=2s");
        new LiveSoak(directory, settings.toArray(String[]::new)).awaitSeconds(3).close();
        // The doctor would not let it begin.
        String more = "guard.minFree=" + 2 * directory.toFile().getUsableSpace() + "B";
        try (LiveSoak soak = new LiveSoak(
                directory, Stream.concat(settings.stream(), Stream.of(more)).toArray(String[]::new))) {
            Summary summary = soak.awaitEnd();
            assertThat(summary.remark()).contains("pgsoak's own disk has only");
            assertThat(Exit.of(summary)).isEqualTo(Exit.UNABLE);
        }
    }

    @Test
    void aResumedRunCanBeStoppedWhileItWaitsAndFailsWithoutItsData(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        TestDatabase user = database.asNewRole("SUPERUSER");
        String url = "target.url=" + user.url();
        new LiveSoak(directory, url).awaitSeconds(1).close();
        database.execute("UPDATE pgsoak.pgsoak_dataset SET seed = seed + 1");
        try (LiveSoak soak = new LiveSoak(directory, url)) {
            assertThat(soak.awaitEnd())
                    .extracting(Summary::state, Summary::commitsLost)
                    .containsExactly(Run.State.FAILED, null);
        }

        new LiveSoak(directory, url).awaitSeconds(1).close();
        database.execute("ALTER ROLE " + user.address().user() + " SET default_transaction_read_only = on");
        try (LiveSoak soak = new LiveSoak(directory, url)) {
            Await.until(
                    "it waits",
                    () -> catchThrowable(() -> soak.command(new OperatorCommand.Pause()))
                            .getMessage()
                            .contains("waits for its target"));
            assertThat(soak.end().remark()).contains("by an operator", "not checked");
            assertThat(soak.isDue()).isFalse();
        }
    }

    @Test
    void commitsThatWereLostUnderAPausedRunAreFoundWithoutAnyLoad(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        String url = "target.url=" + database.url();
        try (LiveSoak soak = new LiveSoak(directory, url)) {
            Await.until(
                    "an order is entered", () -> soak.awaitSeconds(1).summary().committedNewOrders() > 0);
            soak.command(new OperatorCommand.Pause());
        }
        database.execute("UPDATE pgsoak.district SET d_next_o_id = 3001");
        try (LiveSoak soak = new LiveSoak(directory, url).awaitSeconds(0)) {
            Summary summary = soak.end();
            assertThat(summary.commitsLost()).isGreaterThanOrEqualTo(summary.committedNewOrders());
            assertThat(summary.alerts()).extracting(AlertView::name).contains(AlertName.COMMITS_LOST);
        }
    }

    @Test
    void aSliceFindsDamageDuringTheRun(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (LiveSoak soak = new LiveSoak(directory, "target.url=" + database.url(), "sampling.sliceInterval=1s")) {
            assertThat(soak.awaitSeconds(4).events(Event.Kind.CONDITION_BROKEN)).isEmpty();
            database.execute("DELETE FROM pgsoak.order_line WHERE ol_o_id % 400 = 0 AND ol_number = 1");
            assertThat(soak.awaitFiring(AlertName.DATA_INCONSISTENT).diagnosis().evidence())
                    .contains("in one slice");
            assertThat(soak.end().alerts())
                    .filteredOn(alert -> alert.name() == AlertName.DATA_INCONSISTENT)
                    .as("the check at the end adds to the same alert")
                    .hasSize(1);
        }
    }
}
