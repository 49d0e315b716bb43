package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.testing.Browser;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The page of {@code pgsoak run}, from before the data is there until after the process has gone. */
class PageIT {
    @TempDir
    Path directory;

    @BeforeAll
    static void needsABrowser() {
        assumeTrue(Browser.isInstalled(), "The page is not tested: chromium and chromedriver are not on the PATH.");
    }

    @Test
    void itShowsTheLoadingAndEndsOnTheVerdictAndTheReportsPlace() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        Files.writeString(directory.resolve("set-up.sql"), "CREATE TABLE t (n int); SELECT pg_advisory_xact_lock(1);");
        Files.writeString(directory.resolve("load.sql"), "INSERT INTO t VALUES (1);");
        try (Browser browser = new Browser();
                Handle blocker = database.jdbi().open()) {
            blocker.execute("SELECT pg_advisory_lock(1)");
            try (Pgsoak run = Pgsoak.start(
                    directory,
                    "run",
                    "--port=0",
                    "--url=" + database.url(),
                    "--workload=pgbench",
                    "--rate=20",
                    "--duration=4s",
                    "--set=workload.script=load.sql",
                    "--set=workload.setup=set-up.sql")) {
                browser.open(run.url()).awaitText(".status", "Loading the data");
                blocker.execute("SELECT pg_advisory_unlock(1)");
                assertThat(run.exitStatus()).isZero();
            }
            assertThat(browser.photograph("exited").text(".status")).contains("pgsoak has exited");
            assertThat(Path.of(browser.text(".status code"))).content().contains("</html>");
            assertThat(browser.text("#verdict"))
                    .contains("Inconclusive", "Finished after 4s")
                    .doesNotContain("Running", "so far");
            browser.press("Zoom in").press("Setup").awaitText("#setup", "PostgreSQL");
            assertThat(browser.text(".banner")).isEmpty();
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void itShowsThatTheDataIsBeingChecked() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (Browser browser = new Browser();
                Handle blocker = database.jdbi().open();
                Pgsoak run = Pgsoak.soak(directory, database, "--rate=20", "--duration=10m")) {
            browser.open(run.url()).awaitText("#verdict", "Running");
            run.command(directory, "pause");
            run.awaitLog("The load is paused");
            blocker.begin().execute("LOCK pgsoak.history");
            run.command(directory, "stop");
            browser.awaitText(".status", "The data is being checked").awaitText("#verdict", "Checking the data");
            assertThat(browser.text(".controls")).doesNotContain("Resume");
            blocker.rollback();
            assertThat(run.exitStatus()).isZero();
            assertThat(browser.text("#verdict")).contains("Stopped after");
        }
    }
}
