package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.app.remote.Client;
import io.pgsoak.render.Json;
import io.pgsoak.run.DataDir;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The file appender that {@code config.yml} gives as its example. */
@Tag("long")
class LogIT {
    @TempDir
    Path directory;

    @Test
    void theExampleRotatesAndKeepsOnlySoManyFiles() throws Exception {
        String defaults = Files.readString(Path.of("config.yml"));
        String example =
                defaults.substring(defaults.indexOf("    # - type: file")).replace("# ", "");
        Files.writeString(
                directory.resolve("log.yml"),
                "logging:\n  appenders:\n    - {type: console, target: stderr}\n"
                        + example.replace("10MB", "1KB").replace("Count: 10", "Count: 2"));
        try (Pgsoak run = Pgsoak.soak(
                directory, TestServer.shared().loadedDatabase(), "log.yml", "--rate=5", "--duration=forever")) {
            Client client = Client.of(new DataDir(directory.resolve("var").toString()));
            for (int i = 0; i < 20; i++) {
                client.post("/runs/latest/notes", Json.read("{\"text\": \"" + "long ".repeat(200) + "\"}"));
            }
            run.signal("TERM").exitStatus();
        }
        try (Stream<Path> files = Files.list(directory.resolve("var/log"))) {
            assertThat(files.map(file -> file.getFileName().toString()))
                    .containsExactlyInAnyOrder("pgsoak.log", "pgsoak-1.log.gz", "pgsoak-2.log.gz");
        }
        assertThat(Files.size(directory.resolve("var/log/pgsoak.log"))).isLessThan(5000);
    }
}
