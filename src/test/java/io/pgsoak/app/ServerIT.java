package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@LongInCi
class ServerIT {
    /** The run must outlast the first two processes, which a busy machine slows down. */
    private static final String[] SERVER = {"server", "--port=0", "--warehouses=1", "--rate=100", "--duration=75s"};

    @TempDir
    Path directory;

    @AfterEach
    void deleteServer() throws IOException {
        TestServer.deleteServerIn(directory.resolve("var"));
    }

    @Test
    void oneRunOutlivesAKillAPauseAndAStopAndIsNeverRepeated() throws Exception {
        try (Pgsoak killed = Pgsoak.start(directory, SERVER).awaitLog(" begins: ")) {
            killed.awaitSeconds(2);
            killed.signal("KILL").exitStatus();
        }
        try (Pgsoak stopped = Pgsoak.start(directory, SERVER).awaitLog(" resumes: ")) {
            assertThat(stopped.err()).contains("Adopting the private server");
            stopped.awaitSeconds(1);
            stopped.signal("STOP");
            Thread.sleep(3500);
            stopped.signal("CONT").awaitSeconds(2);
            assertThat(stopped.signal("TERM").exitStatus()).isZero();
            assertThat(directory.resolve("var/postgres/data/postmaster.pid")).doesNotExist();
        }
        Pgsoak report = Pgsoak.run(directory, "report", "--json");
        assertThat(report.json(0).get("state").asText()).isEqualTo("running");
        assertThat(report.err()).contains("no pgsoak is driving it");

        try (Pgsoak finishing = Pgsoak.start(directory, SERVER).awaitLog("is served until")) {
            JsonNode summary = finishing.api("/runs/latest");
            assertThat(summary.get("state").asText()).isEqualTo("finished");
            assertThat(summary.get("seconds").asDouble()).isEqualTo(75);
            assertThat(summary.get("gaps").findValuesAsText("reason"))
                    .containsSubsequence("daemon_down", "daemon_paused", "daemon_down");
            assertThat(summary.get("alerts")).isEmpty();
            assertThat(summary.at("/consistency/consistent").asBoolean()).isTrue();
        }
        try (Pgsoak idle = Pgsoak.start(directory, SERVER).awaitLog("has already done")) {
            assertThat(idle.api("/runs")).hasSize(1);
        }
    }
}
