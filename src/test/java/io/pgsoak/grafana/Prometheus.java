package io.pgsoak.grafana;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.report.Json;
import io.pgsoak.testing.Await;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A real Prometheus with the shipped configuration, in which only pgsoak's address is replaced. */
final class Prometheus implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("Listening on.* address=(127\\.0\\.0\\.1:[1-9]\\d*)");

    private final HttpClient http =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();
    private final Instant start = Instant.now();
    private final Path log;
    private final Process process;

    Prometheus(Path directory, String pgsoak) throws IOException {
        Path shipped = Shipped.ROOT.resolve("prometheus");
        Files.copy(shipped.resolve("rules.yml"), directory.resolve("rules.yml"));
        Files.writeString(
                directory.resolve("prometheus.yml"),
                Files.readString(shipped.resolve("prometheus.yml")).replace("127.0.0.1:8080", pgsoak));
        log = directory.resolve("prometheus.log");
        process = new ProcessBuilder(
                        "prometheus",
                        "--config.file=prometheus.yml",
                        "--storage.tsdb.path=tsdb",
                        "--web.listen-address=127.0.0.1:0")
                .directory(directory.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
    }

    /** The series that a query gives now. */
    JsonNode now(String query) throws Exception {
        return get("query?query=" + URLEncoder.encode(query, UTF_8)).get("result");
    }

    /** Those that it gives since Prometheus started. */
    JsonNode range(String query) throws Exception {
        return get("query_range?step=5&start=" + start + "&end=" + Instant.now() + "&query="
                        + URLEncoder.encode(query, UTF_8))
                .get("result");
    }

    List<String> labelValues(String selector, String label) throws Exception {
        return get("label/" + label + "/values?match%5B%5D=" + URLEncoder.encode(selector, UTF_8))
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    void await(String query) throws Exception {
        Await.until("Prometheus has " + query, () -> !now(query).isEmpty());
    }

    JsonNode get(String call) throws Exception {
        Await.until(
                "Prometheus is ready", () -> Files.readString(log).contains("Server is ready") || !process.isAlive());
        Matcher address = LISTENING.matcher(Files.readString(log));
        assertThat(address.find()).as(Files.readString(log)).isTrue();
        HttpResponse<String> answer = http.send(
                HttpRequest.newBuilder(URI.create("http://" + address.group(1) + "/api/v1/" + call))
                        .build(),
                HttpResponse.BodyHandlers.ofString());
        assertThat(answer.statusCode()).as("%s: %s", call, answer.body()).isEqualTo(200);
        return Json.read(answer.body()).get("data");
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
