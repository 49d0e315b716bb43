package io.pgsoak.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.pgsoak.os.Signals;
import io.pgsoak.report.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** pgsoak as a user runs it: the launcher, in a process of its own, on the heap that it promises to fit. */
public final class Pgsoak implements AutoCloseable {
    private static final Pattern SERVING = Pattern.compile("Serving .* at (http://\\S+)");
    private static final HttpClient HTTP =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    private final Path out;
    private final Path err;
    private final Process process;

    /** Starts it in a directory, so that its default data directory lies there. */
    public Pgsoak(Path directory, Map<String, String> environment, String... arguments) throws IOException {
        this(directory, environment, List.of(), arguments);
    }

    /** Starts it under another command, such as {@code unshare}. */
    public Pgsoak(Path directory, Map<String, String> environment, List<String> under, String... arguments)
            throws IOException {
        out = Files.createTempFile(directory, "stdout", "");
        err = Files.createTempFile(directory, "stderr", "");
        ProcessBuilder builder = new ProcessBuilder(
                Stream.of(under, List.of(Path.of("pgsoak").toAbsolutePath().toString()), List.of(arguments))
                        .flatMap(List::stream)
                        .toList());
        builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
        // Processes that live for seconds spend more CPU on the optimising compiler than it saves.
        builder.environment().put("JAVA_OPTS", "-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1");
        builder.environment().putAll(environment);
        process = builder.directory(directory.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile())
                .start();
    }

    public static Pgsoak start(Path directory, String... arguments) throws IOException {
        return new Pgsoak(directory, Map.of(), arguments);
    }

    /** Starts {@code run --json} on any free port, on a database with one warehouse, and waits until it has begun. */
    public static Pgsoak soak(Path directory, TestDatabase database, String... more) throws Exception {
        List<String> arguments = new ArrayList<>(List.of(
                "run",
                "--json",
                "--port=0",
                "--warehouses=1",
                "--url=" + database.url(),
                "--set=sampling.interval=1s"));
        arguments.addAll(List.of(more));
        return start(directory, arguments.toArray(String[]::new)).awaitLog(" begins: ");
    }

    public static Pgsoak run(Path directory, String... arguments) throws Exception {
        try (Pgsoak pgsoak = start(directory, arguments)) {
            pgsoak.exitStatus();
            return pgsoak;
        }
    }

    public int exitStatus() throws Exception {
        Await.until("pgsoak exits", () -> !process.isAlive());
        return process.exitValue();
    }

    public String out() throws IOException {
        return Files.readString(out);
    }

    public String err() throws IOException {
        return Files.readString(err);
    }

    /** Standard output, which must be one JSON document, once pgsoak has exited with the expected status. */
    public JsonNode json(int expectedStatus) throws Exception {
        int status = exitStatus();
        assertThat(status).as(err() + out()).isEqualTo(expectedStatus);
        return new ObjectMapper()
                .enable(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                .readTree(out());
    }

    public Pgsoak awaitLog(String text) throws Exception {
        Await.until("the log says " + text, () -> !process.isAlive() || err().contains(text));
        assertThat(err()).contains(text);
        return this;
    }

    /** Waits until the run has carried load for this many seconds more. */
    public void awaitSeconds(int more) throws Exception {
        double until = api("/runs/latest").get("seconds").asDouble() + more;
        // It cannot be much sooner, and each summary costs the machine more than a second of this load.
        Thread.sleep(Math.max(0, more - 1) * 1000L);
        Await.until(
                "the run has reached second " + until,
                () -> api("/runs/latest").get("seconds").asDouble() >= until);
    }

    public String url() throws Exception {
        awaitLog("Serving ");
        Matcher serving = SERVING.matcher(err());
        assertThat(serving.find()).isTrue();
        return serving.group(1);
    }

    public HttpResponse<String> get(String path) throws Exception {
        return HTTP.send(
                HttpRequest.newBuilder(URI.create(url() + path)).build(), HttpResponse.BodyHandlers.ofString());
    }

    /** Sends a command for the latest run, with the token of the default data directory. */
    public void command(Path directory, String command) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(get("/health").uri().resolve("/api/v1/runs/latest/" + command))
                .header(
                        "Authorization",
                        "Bearer "
                                + Files.readString(directory.resolve("var/token"))
                                        .strip())
                .POST(HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> response = HTTP.send(request, HttpResponse.BodyHandlers.ofString());
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 204);
    }

    public JsonNode api(String path) throws Exception {
        HttpResponse<String> response = get("/api/v1" + path);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Json.read(response.body());
    }

    public Pgsoak signal(String name) throws IOException, InterruptedException {
        Signals.send(name, List.of(process.toHandle()));
        return this;
    }

    /** Ends it in order, so that it takes its private server along. */
    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 90, TimeUnit.SECONDS).join().destroyForcibly();
    }
}
