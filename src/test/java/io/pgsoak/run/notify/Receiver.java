package io.pgsoak.run.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.pgsoak.report.Json;
import io.pgsoak.testing.Await;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** An HTTP server on loopback that notes what it is sent, and answers as a test tells it to. */
public final class Receiver implements AutoCloseable {
    public record Request(String path, String authorization, JsonNode body, long nanos) {}

    /** Answers the request with this number, from 0. */
    public interface Answer {
        void give(int number, HttpExchange exchange) throws IOException, InterruptedException;
    }

    private final List<Request> requests = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpServer server;

    public Receiver(Answer answer) throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", exchange -> {
            try (exchange) {
                requests.add(new Request(
                        exchange.getRequestURI().toString(),
                        exchange.getRequestHeaders().getFirst("Authorization"),
                        Json.read(new String(exchange.getRequestBody().readAllBytes(), UTF_8)),
                        System.nanoTime()));
                answer.give(requests.size() - 1, exchange);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        });
        server.start();
    }

    /** Answers with these statuses, and then with the last for ever. */
    public static Receiver answering(int... statuses) throws IOException {
        return new Receiver((number, exchange) ->
                exchange.sendResponseHeaders(statuses[Math.min(number, statuses.length - 1)], -1));
    }

    public String url() {
        return "http://localhost:" + server.getAddress().getPort();
    }

    public List<Request> requests() {
        return List.copyOf(requests);
    }

    public List<Request> await(int count) throws Exception {
        Await.until(count + " requests have come", () -> requests.size() >= count);
        return requests();
    }

    @Override
    public void close() {
        threads.shutdownNow();
        server.stop(0);
    }
}
