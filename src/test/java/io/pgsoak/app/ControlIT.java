package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.app.cli.DaemonClient;
import io.pgsoak.report.Json;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A daemon and its runs, steered from outside. */
class ControlIT {
    @TempDir
    Path directory;

    private static String[] command(String name, TestDatabase database, String... more) {
        return Stream.concat(
                        Stream.of(
                                name,
                                "--port=0",
                                "--warehouses=1",
                                "--rate=20",
                                "--duration=forever",
                                "--url=" + database.url()),
                        Stream.of(more))
                .toArray(String[]::new);
    }

    private JsonNode post(String path, String body) throws InterruptedException {
        return DaemonClient.of(new DataDir(directory.resolve("var").toString())).post(path, Json.read(body));
    }

    private void assertRefused(String path, String body, String expected) {
        assertThatThrownBy(() -> post(path, body)).hasMessageContaining(expected);
    }

    private static void awaitState(Pgsoak pgsoak, String state) throws Exception {
        Await.until(
                "the run is " + state,
                () -> pgsoak.api("/runs/latest").get("state").asText().equals(state));
    }

    @Test
    void aRunIsSteeredAndStoppedAndAnotherStarted() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (Pgsoak daemon =
                Pgsoak.start(directory, command("server", database)).awaitLog(" begins: ")) {
            String first = daemon.api("/runs/latest").get("id").asText();
            assertRefused("/runs", "{}", "A run is going on");
            assertRefused("/runs/latest/resume", "{}", "not paused");
            assertRefused("/runs/latest/rate", "{\"rate\": -1}", "cannot be");
            post("/runs/" + first + "/rate", "{\"rate\": 30}");
            post("/runs/latest/pause", "{}");
            assertThat(Pgsoak.run(directory, "note", "--json", "<b>bold</b>", "${HOME}")
                            .json(0)
                            .get("text")
                            .asText())
                    .isEqualTo("<b>bold</b> ${HOME}");
            post("/runs/latest/resume", "{}");
            post("/runs/latest/stop", "{}");
            awaitState(daemon, "stopped");
            assertThat(daemon.api("/runs/latest/events").findValuesAsText("kind"))
                    .containsSubsequence("rate_changed", "paused", "note", "unpaused", "stop_ordered");
            assertRefused("/runs/latest/notes", "{\"text\": \"late\"}", "not under load");

            TestDatabase admin = TestServer.shared().database("postgres");
            String allow = "ALTER DATABASE " + database.address().database() + " ALLOW_CONNECTIONS ";
            admin.execute(allow + false);
            assertRefused("/runs", "{}", "Cannot connect to");
            admin.execute(allow + true);

            post("/runs", "{\"duration\": \"1s\", \"clients\": 2}");
            awaitState(daemon, "finished");
            assertThat(daemon.api("/runs")).hasSize(2);
            assertThat(daemon.api("/runs/latest").get("workload").asText()).contains("2 clients, 20 tps");
            assertThat(daemon.err())
                    .doesNotContain(
                            Files.readString(directory.resolve("var/token")).strip());
        }
    }

    @Test
    @Tag("long")
    void theCommandsSteerAResumedRunWhichNoRestartThenRepeats() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        assertThat(Pgsoak.run(directory, "pause").err()).contains("No pgsoak is running in");
        Pgsoak nothing = Pgsoak.run(directory, command("run", database, "--resume"));
        assertThat(nothing.exitStatus()).isEqualTo(2);
        assertThat(nothing.err()).contains("no unfinished run");

        try (Pgsoak killed = Pgsoak.start(directory, command("run", database)).awaitLog(" begins: ")) {
            killed.awaitSeconds(1);
            killed.signal("KILL").exitStatus();
        }
        try (Pgsoak resumed = Pgsoak.start(directory, command("run", database, "--resume", "--json"))
                .awaitLog(" resumes: ")) {
            assertThat(Pgsoak.run(directory, "rate", "40").out()).contains("to 40 tps");
            assertThat(Pgsoak.run(directory, "rate", "fast").exitStatus()).isEqualTo(2);
            assertThat(Pgsoak.run(directory, "pause").out()).contains("paused");
            assertThat(Pgsoak.run(directory, "pause").exitStatus()).isEqualTo(3);
            assertThat(Pgsoak.run(directory, "resume").exitStatus()).isZero();
            assertThat(Pgsoak.run(directory, "start").err()).contains("does one run");
            assertThat(Pgsoak.run(directory, "stop").exitStatus()).isZero();
            resumed.exitStatus();
            assertThat(Json.read(resumed.out()).get("gaps").findValuesAsText("reason"))
                    .contains("daemon_down");
        }
        try (Pgsoak daemon =
                Pgsoak.start(directory, command("server", database)).awaitLog("Serving ")) {
            assertThat(Pgsoak.run(directory, "start", "--duration=1s", "--rate=max")
                            .out())
                    .contains("flat out, for 1s");
            awaitState(daemon, "finished");
            assertThat(daemon.api("/runs").findValuesAsText("state")).containsExactly("finished", "stopped");
        }
    }
}
