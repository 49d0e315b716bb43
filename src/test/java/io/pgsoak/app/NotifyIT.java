package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.os.Signals;
import io.pgsoak.run.notify.Receiver;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestServer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NotifyIT {
    @TempDir
    Path directory;

    @Test
    void anOutageReachesTheWebhookWhoseUrlIsNeitherShownNorStored() throws Exception {
        try (Receiver hook = Receiver.answering(503, 200);
                TestServer server = new TestServer(null, Map.of());
                Pgsoak run = Pgsoak.soak(
                        directory,
                        server.emptyDatabase(),
                        "--workload=none",
                        "--set=alerts.webhook=" + hook.url().replace("//", "//me:s3cret@") + "/s3cret")) {
            Signals.send("QUIT", List.of(server.postmaster()));
            Await.until(
                    "the webhook is told",
                    () -> hook.requests().stream()
                            .skip(1)
                            .anyMatch(request ->
                                    request.body().get("name").asText().equals("target_down")));
            JsonNode summary = run.signal("TERM").json(1);
            assertThat(hook.requests().get(0).body().get("run")).isEqualTo(summary.get("id"));
            assertThat(run.err()).contains("Cannot send an alert to alerts.webhook (HTTP 503)");
        }
        try (Stream<Path> files = Files.walk(directory)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains("s3cret"))
                        .as(file.toString())
                        .isFalse();
            }
        }
    }
}
