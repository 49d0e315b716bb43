package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.app.cli.DaemonClient;
import io.pgsoak.report.Json;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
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
    void theExampleRotatesAndDeletesWhatIsOld() throws Exception {
        String defaults = Files.readString(Path.of("config.yml"));
        String example =
                defaults.substring(defaults.indexOf("    # - type: file")).replace("# ", "");
        Files.writeString(
                directory.resolve("log.yml"),
                "logging:\n  appenders:\n    - {type: console, target: stderr}\n"
                        + example.replace("10MB", "1KB").replace("100MB", "1KB"));
        try (Pgsoak run = Pgsoak.soak(
                directory, TestServer.shared().loadedDatabase(), "log.yml", "--rate=5", "--duration=forever")) {
            DaemonClient client =
                    DaemonClient.of(new DataDir(directory.resolve("var").toString()));
            Path log = directory.resolve("var/log");
            Set<String> everSeen = new HashSet<>();
            Await.until("archives have come, and some have gone again", () -> {
                client.post("/runs/latest/notes", Json.read("{\"text\": \"" + "long ".repeat(200) + "\"}"));
                List<String> archives = Stream.of(log.toFile().list())
                        .filter(name -> name.endsWith(".log.gz"))
                        .toList();
                everSeen.addAll(archives);
                return everSeen.size() > archives.size();
            });
            run.signal("TERM").exitStatus();
            assertThat(Files.size(log.resolve("pgsoak.log"))).isLessThan(5000);
        }
    }
}
