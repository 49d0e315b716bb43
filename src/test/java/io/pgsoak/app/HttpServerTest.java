package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.app.cli.DaemonClient;
import io.pgsoak.app.web.Activity;
import io.pgsoak.app.web.DaemonAddress;
import io.pgsoak.app.web.Token;
import io.pgsoak.config.Config;
import io.pgsoak.report.Json;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.testing.Certificates;
import io.pgsoak.testing.Configs;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The routes and their guard, on a real Jetty with an empty history. */
class HttpServerTest {
    @TempDir
    static Path directory;

    private static Server serverProvider;

    /** A server that starts no run, but answers as if it did. */
    private static final class Server implements AutoCloseable {
        final DataDir dataDir;

        final HttpServer http;
        final DaemonAddress contact;
        final String token;

        Server(String name, String... assignments) throws IOException {
            dataDir =
                    new DataDir(Files.createDirectories(directory.resolve(name)).toString());
            Config config = Configs.of(Stream.concat(Stream.of("server.connector.port=0"), Stream.of(assignments))
                    .toArray(String[]::new));
            http = Site.serve(config, dataDir, new Controls(), new Activity(), config::withLoad);
            contact = DaemonAddress.read(dataDir).orElseThrow();
            token = "Authorization: " + Token.read(dataDir).authorization();
        }

        /** By hand, since Java's client will not send another Host. */
        String send(String request, byte[] body, String... headers) throws IOException {
            URI uri = URI.create(contact.url());
            String host = Stream.of(headers).anyMatch(header -> header.startsWith("Host"))
                    ? ""
                    : "Host: " + uri.getAuthority() + "\r\n";
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            bytes.writeBytes((request + " HTTP/1.1\r\n" + host + "Connection: close\r\nContent-Length: " + body.length
                            + "\r\n"
                            + Stream.of(headers).map(header -> header + "\r\n").collect(Collectors.joining()) + "\r\n")
                    .getBytes(UTF_8));
            bytes.writeBytes(body);
            try (Socket socket = new Socket(uri.getHost(), uri.getPort())) {
                bytes.writeTo(socket.getOutputStream());
                return new String(socket.getInputStream().readAllBytes(), UTF_8);
            }
        }

        int status(String request, String... headers) throws IOException {
            return Integer.parseInt(send(request, new byte[0], headers).substring(9, 12));
        }

        String post(String path, String body) throws IOException {
            return send(
                    "POST /api/v1" + path,
                    body.getBytes(UTF_8),
                    token,
                    "Content-Type: application/x-www-form-urlencoded");
        }

        @Override
        public void close() {
            http.close();
        }
    }

    @BeforeAll
    static void start() throws IOException {
        serverProvider = new Server("plain", "access.hosts=Soak.example.org");
    }

    @AfterAll
    static void stop() {
        serverProvider.close();
    }

    private static JsonNode description() throws IOException {
        String answer = serverProvider.send("GET /api/v1/openapi.json", new byte[0]);
        return Json.read(answer.substring(answer.indexOf("\r\n\r\n")));
    }

    @Test
    void everyChangeNeedsTheTokenAndNoReadingDoes() throws IOException {
        for (Map.Entry<String, JsonNode> route : description().get("paths").properties()) {
            String path = route.getKey().replace("{id}", "latest");
            if (route.getValue().has("get")) {
                assertThat(serverProvider.status("GET " + path))
                        .as(path)
                        .isEqualTo(path.contains("latest") ? 404 : path.endsWith("compare") ? 400 : 200);
            }
            assertThat(serverProvider.status("POST " + path)).as(path).isEqualTo(401);
        }
        for (String wrong : List.of(
                serverProvider.token + "0",
                serverProvider.token.substring(0, serverProvider.token.length() - 1),
                "Authorization: Bearer")) {
            assertThat(serverProvider.status("POST /api/v1/runs", wrong)).isEqualTo(401);
        }
        assertThat(serverProvider.status("POST /api/v1/runs", serverProvider.token))
                .isEqualTo(202);
        assertThat(serverProvider.post("/runs/latest/stop", "")).contains(" 404 ", "No run has begun yet.");
    }

    @Test
    void theTokenIsItsOwnersAloneAndIsKept() throws IOException {
        Path file = Files.createDirectories(directory.resolve("kept")).resolve("token");
        DataDir dataDir = new DataDir(file.getParent().toString());
        String first = Token.provide(dataDir).authorization();
        assertThat(first)
                .matches("Bearer [0-9a-f]{64}")
                .isNotEqualTo(Token.read(serverProvider.dataDir).authorization());
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        assertThat(Token.provide(dataDir).authorization()).isEqualTo(first);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        Files.writeString(file, "short\n");
        assertThatThrownBy(() -> Token.provide(dataDir)).hasMessageContaining("does not hold a token");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            localhost:9999        |                          | 200
            [::1]:8080            |                          | 200
            soak.example.org      |                          | 200
            other.example.org     |                          | 403
            localhost.example.org |                          | 403
            192.0.2.7:8080        |                          | 403
            localhost:8080        | http://localhost:8080    | 200
            localhost:8080        | https://soak.example.org | 200
            localhost:8080        | http://localhost:3000    | 403
            localhost:8080        | http://other.example.org | 403
            localhost:8080        | null                     | 403
            """)
    void aForeignHostOrOriginIsRefusedEvenWithTheToken(String host, String origin, int expected) throws IOException {
        for (String path : List.of("/health", "/api/v1/runs")) {
            assertThat(serverProvider.status(
                            "GET " + path,
                            "Host: " + host,
                            serverProvider.token,
                            origin == null ? "Accept: */*" : "Origin: " + origin))
                    .isEqualTo(expected);
        }
    }

    @Test
    void theAdminRoutesAreClosed() throws IOException {
        for (String request :
                List.of("GET /admin/", "GET /admin/threads", "GET /admin/metrics", "POST /admin/tasks/gc")) {
            assertThat(serverProvider.status(request, serverProvider.token))
                    .as(request)
                    .isEqualTo(404);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /runs              | {"duration": "2h", "rate": 50, "clients": 3} | 202 | 3 clients, 50 tps, for 2h.
            /runs              | {"url": "postgres://localhost/other"}        | 400 | cannot have the key 'url'
            /runs              | {"script": "my.sql"}                         | 400 | It takes duration, rate, clients, label.
            /runs              | {"duration": "${HOME}"}                      | 400 | cannot be '${HOME}'
            /runs              | {"clients": 0}                               | 400 | from 1 to 10000
            /runs              | {"rate": 1e999999999}                        | 400 | workload.rate cannot be
            /runs              | {"rate": {"a": 1}}                           | 400 | workload.rate cannot be
            /runs              | {"rate": 1, "rate": 2}                       | 400 | not valid JSON
            /runs              | rate=5                                       | 400 | not valid JSON
            /runs              | [5]                                          | 400 | not a JSON object
            /runs/latest/rate  | {}                                           | 400 | needs a rate
            /runs/latest/notes | {"text": 5}                                  | 400 | needs a text
            /runs/latest/pause | {"for": "5m"}                                | 400 | takes no body
            """)
    void aBodyHoldsOnlyWhatItsRouteTakes(String path, String body, String status, String expected) throws IOException {
        assertThat(serverProvider.post(path, body))
                .startsWith("HTTP/1.1 " + status)
                .contains(expected);
    }

    @Test
    void aBodyIsBoundedAfterDecompression() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write((" ".repeat(17_000) + "{}").getBytes(UTF_8));
        }
        assertThat(serverProvider.send(
                        "POST /api/v1/runs", packed.toByteArray(), serverProvider.token, "Content-Encoding: gzip"))
                .startsWith("HTTP/1.1 413")
                .contains("larger than 16 kB");
    }

    @Test
    void theTokenForReadingReadsAllAndChangesNothing() throws IOException {
        try (Server open = new Server("reader", "access.tokenForReading=always")) {
            Path file = directory.resolve("reader/read-token");
            String reader = "Authorization: Bearer " + Files.readString(file).strip();
            for (String path : List.of("/", "/health", "/metrics", "/api/v1/runs")) {
                assertThat(open.status("GET " + path, reader)).as(path).isEqualTo(200);
            }
            for (String order :
                    List.of("", "/latest/stop", "/latest/pause", "/latest/resume", "/latest/rate", "/latest/notes")) {
                assertThat(open.status("POST /api/v1/runs" + order, reader))
                        .as(order)
                        .isEqualTo(403);
            }
            assertThat(open.status("GET /metrics", reader + "0")).isEqualTo(401);

            Files.writeString(file, Files.readString(file.resolveSibling("token")));
            assertThatThrownBy(() -> Token.provideForReading(open.dataDir)).hasMessageContaining("the same token");
        }
    }

    @Test
    void beyondLoopbackReadingNeedsTheTokenUnlessThatIsTurnedOff() throws IOException {
        try (Server open = new Server("open", "server.connector.bindHost=0.0.0.0")) {
            for (String path : List.of("/", "/health", "/metrics", "/api/v1/runs")) {
                assertThat(open.status("GET " + path)).as(path).isEqualTo(401);
                assertThat(open.status("GET " + path, open.token)).as(path).isEqualTo(200);
            }
        }
        try (Server open = new Server("open", "server.connector.bindHost=0.0.0.0", "access.tokenForReading=never")) {
            assertThat(open.status("GET /metrics")).isEqualTo(200);
            assertThat(open.status("POST /api/v1/runs")).isEqualTo(401);
        }
        assertThat(directory.resolve("open/address.json")).doesNotExist();
    }

    @Test
    void commandsReachItOverTlsAndTrustNoOtherCertificate() throws Exception {
        Certificates certificates = new Certificates(directory.resolve("certificates"));
        certificates.issue("web", "rsa:2048", "soak.example.org");
        certificates.openssl("pkcs12 -export -in web.crt -inkey web.key -passout pass:hunter2 -out web.p12");
        String type = "server.connector.type=https";
        String path = "server.connector.keyStorePath=" + certificates.file("web.p12");
        assertThatThrownBy(() -> new Server("tls", type, path, "server.connector.keyStorePassword=wrong"))
                .hasMessageContaining("Cannot open the key store")
                .hasMessageContaining("password");

        try (Server tls = new Server("tls", type, path, "server.connector.keyStorePassword=hunter2")) {
            Token token = Token.read(tls.dataDir);
            assertThat(tls.contact.url()).startsWith("https://127.0.0.1:");
            assertThat(new DaemonClient(tls.contact, token)
                            .post("/runs", Json.read("{}"))
                            .get("state")
                            .asText())
                    .isEqualTo("starting");
            assertThatThrownBy(
                            () -> new DaemonClient(new DaemonAddress(1, tls.contact.url(), List.of("another")), token)
                                    .post("/runs", Json.read("{}")))
                    .hasMessageContaining("not the one that pgsoak recorded");
        }
    }
}
