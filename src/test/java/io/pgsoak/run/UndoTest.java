package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.app.Exit;
import io.pgsoak.model.Event;
import io.pgsoak.report.Summary;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.run.doctor.Doctor;
import io.pgsoak.run.doctor.Host;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.Relay;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a schedule changes is taken back, through outages and kills. */
@Execution(ExecutionMode.CONCURRENT)
class UndoTest {
    private static final String OPTIONS = "SELECT coalesce(reloptions::text, '') FROM pg_class WHERE relname = 'mine'";
    private static final String OFF = "{autovacuum_enabled=off}";
    private static final String TURN_OFF = "sql: ALTER TABLE mine SET (autovacuum_enabled = off)";
    private static final String RESET = "ALTER TABLE mine RESET (autovacuum_enabled)";

    private final TestDatabase database = TestServer.shared().emptyDatabase();

    @TempDir
    Path directory;

    @BeforeEach
    void createTable() {
        database.execute("CREATE SCHEMA pgsoak", "CREATE TABLE pgsoak.mine (n int)");
    }

    @Test
    void anOutageAtItsTimeOnlyDelaysIt() throws Exception {
        try (Relay network = new Relay(database.port());
                LiveSoak soak = watch(network.url(database), "{" + TURN_OFF + ", undo: " + RESET + ", for: 10s}")) {
            awaitOptions(OFF);
            network.refuse(true);
            awaitTold(soak, "is not undone yet");
            assertThat(database.text(OPTIONS)).isEqualTo(OFF);

            network.refuse(false);
            awaitTold(soak, "has ended");

            assertThat(database.text(OPTIONS)).isEmpty();
            Summary summary = soak.end();
            assertThat(summary.notUndone()).isEmpty();
            // The outage's own alert may not have resolved yet.
            assertThat(Exit.of(summary)).isIn(Exit.DONE, Exit.BAD_ANSWER);
            assertThat(directory.resolve("undo")).isEmptyDirectory();
        }
    }

    @Test
    void oneThatCannotBeDoneFailsTheRunAndKeepsTheNextFromBeginning() throws Exception {
        String undo = "INSERT INTO mine VALUES (1); SELECT 'hunter2'::int FROM missing; " + RESET;
        try (LiveSoak soak = watch(database.url(), "{" + TURN_OFF + ", undo: \"" + undo + "\", for: 1h, name: Off}")) {
            awaitOptions(OFF);

            Summary summary = soak.end();

            assertThat(summary.notUndone()).singleElement().asString().contains("Off could not be undone", "missing");
            assertThat(SummaryText.render(summary)).contains("STILL IN FORCE").doesNotContain("hunter2");
            assertThat(Exit.of(summary)).isEqualTo(Exit.UNABLE);
        }
        assertThat(Doctor.examine(
                                Configs.of("dataDir=" + directory, "target.url=" + database.url()),
                                Optional.empty(),
                                database.database(),
                                Host.here())
                        .render())
                .containsIgnoringWhitespaces("An earlier run has left this in force: Off");
        LiveSoak refused =
                new LiveSoak(directory, "target.url=" + database.url(), "workload.type=none", "workload.duration=1s");
        assertThatThrownBy(refused::awaitEnd).hasMessageContaining("Off could not be undone");

        assertThatThrownBy(new LiveSoak(
                        directory,
                        "target.url=" + database.url().replace("127.0.0.1", "localhost"),
                        "workload.type=none",
                        "workload.duration=1s")::awaitEnd)
                .hasMessageContaining("this server or a copy of it");

        database.execute("CREATE TABLE pgsoak.missing (hunter int)");
        Path stored;
        try (Stream<Path> files = Files.list(directory.resolve("undo"))) {
            stored = files.findFirst().orElseThrow();
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(stored)))
                .isEqualTo("rw-------");
        Files.writeString(stored, Files.readString(stored).replace("::int", ""));
        try (LiveSoak soak =
                new LiveSoak(directory, "target.url=" + database.url(), "workload.type=none", "workload.duration=1s")) {
            soak.awaitEnd();
        }
        assertThat(database.text(OPTIONS)).isEmpty();
        assertThat(database.number("SELECT count(*) FROM pgsoak.mine"))
                .as("what was done is not repeated")
                .isOne();
    }

    @Test
    void itIsFlushedWhateverTheSessionsDefault() throws Exception {
        database.execute(
                "CREATE TABLE pgsoak.seen (setting text)",
                "ALTER DATABASE " + database.address().database() + " SET synchronous_commit = off");
        try (LiveSoak soak = watch(
                database.url(),
                "{" + TURN_OFF + ", undo: INSERT INTO seen SELECT current_setting('synchronous_commit'), for: 1h}")) {
            awaitOptions(OFF);
            soak.end();
        }
        assertThat(database.text("SELECT min(setting) FROM pgsoak.seen")).isEqualTo("local");
    }

    @Test
    void aDrillTakesATableOfAnotherSchemaAndStoresNothingForOneThatIsAbsent() throws Exception {
        database.execute("ALTER TABLE pgsoak.mine SET SCHEMA public");
        try (LiveSoak soak = watch(
                database.url(),
                "{drill: table-autovacuum-off, table: public.mine, for: 1h}, {drill: high-threshold, table: absent, for: 1h}")) {
            awaitOptions(OFF);
            awaitTold(soak, "There is no table 'absent'");
            try (Stream<Path> files = Files.list(directory.resolve("undo"))) {
                assertThat(files).hasSize(1);
            }
        }
        assertThat(database.text(OPTIONS)).isEmpty();
    }

    @Test
    void aChangeThatWasRefusedNeedsNone() throws Exception {
        try (LiveSoak soak =
                watch(database.url(), "{sql: CREATE INDEX i ON absent (n), undo: DROP INDEX i, for: 1h}")) {
            awaitTold(soak, "has failed");

            Summary summary = soak.end();
            assertThat(summary.notUndone()).isEmpty();
            assertThat(summary.failedActions()).singleElement().asString().contains("has failed", "absent");
            assertThat(SummaryText.render(summary)).contains("has failed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"{autovacuum_vacuum_scale_factor=0.01}", "{autovacuum_vacuum_scale_factor=50}"})
    void aKilledDrillGivesATableItsOwnOptionsBack(String own, @TempDir Path afterKill) throws Exception {
        database.execute("ALTER TABLE pgsoak.mine SET " + own.replace('{', '(').replace('}', ')'));
        String drill = "{drill: high-threshold, table: mine, for: 1h}";
        try (LiveSoak soak = watch(database.url(), drill)) {
            Await.until("its undo is stored", () -> Files.isDirectory(directory.resolve("undo")));
            soak.awaitSeconds(1);
            // What a kill would leave.
            Shell.run(directory, "cp", "-R", "undo", afterKill.toString()).succeeded();
        }
        database.execute("ALTER TABLE pgsoak.mine SET (autovacuum_vacuum_scale_factor = 50)");
        Shell.run(afterKill, "cp", "-R", "undo", directory.toString()).succeeded();

        try (LiveSoak soak = watch(database.url(), drill)) {
            awaitTold(soak, "has now been undone");
            awaitOptions("{autovacuum_vacuum_scale_factor=50}");
            soak.end();
        }

        assertThat(database.text(OPTIONS)).isEqualTo(own);
    }

    private LiveSoak watch(String url, String line) {
        return new LiveSoak(directory, "target.url=" + url, "workload.type=none", "schedule=[" + line + "]");
    }

    private void awaitOptions(String options) throws Exception {
        Await.until("the table has " + options, () -> database.text(OPTIONS).equals(options));
    }

    private static void awaitTold(LiveSoak soak, String text) throws Exception {
        Await.until(
                "the timeline says that it " + text,
                () -> soak.events(Event.Kind.SCHEDULED).stream()
                        .anyMatch(event -> event.text().contains(text)));
    }
}
