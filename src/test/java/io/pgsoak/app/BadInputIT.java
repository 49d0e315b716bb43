package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.AlertName;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each mistake gets two lines, the right status, no stack trace and no secret. */
class BadInputIT {
    @TempDir
    Path directory;

    private void assertRefused(int status, String expected, String... arguments) throws Exception {
        Pgsoak refused = Pgsoak.run(directory, arguments);
        assertThat(refused.exitStatus()).as(refused.err()).isEqualTo(status);
        assertThat(refused.out()).isEmpty();
        assertThat(refused.err())
                .contains(expected)
                .doesNotContain("hunter2", "Exception")
                .hasLineCount(2);
    }

    @Test
    void wrongUsageChangesNothing() throws Exception {
        assertRefused(2, "Unknown option '--password'", "run", "--password=hunter2");
        assertRefused(2, "logging.level", "run", "--set", "logging.level=LOUD");
        assertThat(directory.resolve("var")).doesNotExist();
    }

    @Test
    void aTargetThatCannotBeUsedIsNamed() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        assertRefused(
                3,
                "password authentication failed",
                "run",
                "--port=0",
                "--url",
                database.url().replace(database.address().password(), "hunter2"));
        assertRefused(3, "Create the database", "verify", "--url", database.url() + "_absent");
        assertRefused(
                3,
                "Grant the user CREATE",
                "load",
                "--url",
                database.asNewRole("").url());
    }

    @Test
    void aBusyPortOrDataDirectoryIsNamed() throws Exception {
        try (ServerSocket busy = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            assertRefused(3, "Choose another port", "run", "--port", Integer.toString(busy.getLocalPort()));
        }
        assertRefused(
                3,
                "Cannot write to the data directory",
                "run",
                "--port=0",
                "--data-dir",
                Files.createFile(directory.resolve("file")).resolve("var").toString());
        try (Pgsoak first = Pgsoak.soak(directory, TestServer.shared().emptyDatabase(), "--workload=none")) {
            assertRefused(3, "is in use by another pgsoak (process ", "run", "--port=0");
        }
    }

    @Test
    void dropFirstUndoesWhatAKilledRunLeft() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE TABLE mine (n int)");
        try (Pgsoak run = Pgsoak.soak(
                directory,
                database,
                "--workload=none",
                "--set=schedule=[{sql: INSERT INTO mine VALUES (1), undo: DELETE FROM mine, for: 1h}]")) {
            Await.until("the change is made", () -> database.number("SELECT count(*) FROM mine") == 1);
            run.signal("KILL").exitStatus();
        }
        assertThat(Pgsoak.run(directory, "drop", "--url", database.url()).err()).contains("has now been undone");
        assertThat(database.number("SELECT count(*) FROM mine")).isZero();
    }

    @Test
    void damagedDataIsABadAnswer() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute("UPDATE pgsoak.warehouse SET w_ytd = 0");
        assertThat(Pgsoak.run(directory, "verify", "--json", "--url", database.url())
                        .json(1)
                        .get("consistent")
                        .asBoolean())
                .isFalse();
        try (LiveSoak run = new LiveSoak(
                directory, "target.url=" + database.url(), "workload.duration=1s", "sampling.sliceInterval=never")) {
            Summary summary = run.awaitEnd();
            assertThat(summary.verdictReason()).contains("inconsistent");
            assertThat(summary.alerts()).extracting(AlertView::name).contains(AlertName.DATA_INCONSISTENT);
        }
    }
}
