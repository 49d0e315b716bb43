package io.pgsoak.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.testing.Await;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestLimitsTest {
    @Test
    void readersThatStallLeaveHealthMetricsAndCommandsAThread(@TempDir Path directory) throws Exception {
        List<Socket> readers = new ArrayList<>();
        try (Site serverProvider = new Site(directory, "server.connector.idleTimeout=10m")) {
            URI uri = URI.create(serverProvider.url());
            for (int reader = 0; reader < 60; reader++) {
                Socket socket = new Socket();
                readers.add(socket);
                socket.setReceiveBufferSize(1);
                socket.connect(new InetSocketAddress(uri.getHost(), uri.getPort()));
                socket.getOutputStream()
                        .write(("GET / HTTP/1.1\r\nHost: " + uri.getAuthority() + "\r\n\r\n")
                                .repeat(60)
                                .getBytes(UTF_8));
            }
            HttpClient client = HttpClient.newHttpClient();
            Function<String, HttpRequest.Builder> request =
                    path -> HttpRequest.newBuilder(uri.resolve(path)).timeout(Duration.ofMinutes(1));
            Await.until("the page's readers have stalled", () -> {
                try {
                    client.send(
                            request.apply("/").timeout(Duration.ofSeconds(2)).build(),
                            HttpResponse.BodyHandlers.discarding());
                    return false;
                } catch (HttpTimeoutException e) {
                    return true;
                }
            });

            for (String path : List.of("/health", "/metrics")) {
                assertThat(client.send(request.apply(path).build(), HttpResponse.BodyHandlers.discarding())
                                .statusCode())
                        .isEqualTo(200);
            }
            assertThat(client.send(
                                    request.apply("/api/v1/runs/latest/stop")
                                            .header("Authorization", "Bearer " + serverProvider.token())
                                            .POST(HttpRequest.BodyPublishers.noBody())
                                            .build(),
                                    HttpResponse.BodyHandlers.discarding())
                            .statusCode())
                    .isEqualTo(404);
        } finally {
            for (Socket socket : readers) {
                socket.close();
            }
        }
    }
}
