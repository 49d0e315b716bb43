package io.pgsoak.run.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLDecoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.net.ssl.SSLException;

/** Posts to one URL, and keeps it secret: neither an exception's text nor the receiver's answer is passed on. */
public final class HttpReceiver {
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);
    /** Request Timeout, Too Early and Too Many Requests say nothing against the message. */
    private static final Set<Integer> PASSING = Set.of(408, 425, 429);

    private final HttpClient client;
    private final HttpRequest.Builder request;

    /** The path is added to the URL's own, unless that ends with it. */
    public HttpReceiver(HttpClient client, URI url, String path, Duration timeout) {
        this.client = client;
        String own = path.isEmpty() ? url.getRawPath() : url.getRawPath().replaceFirst("/+$", "");
        request = HttpRequest.newBuilder(URI.create(url.getScheme() + "://" + url.getHost()
                        + (url.getPort() < 0 ? "" : ":" + url.getPort())
                        + (own.endsWith(path) ? own : own + path)
                        + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery())))
                .timeout(timeout)
                .header("User-Agent", "pgsoak");
        String user = url.getRawUserInfo();
        if (user != null) {
            String credentials = URLDecoder.decode((user.contains(":") ? user : user + ":").replace("+", "%2B"), UTF_8);
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        }
    }

    /** One that follows no redirect, which would take the secrets elsewhere. */
    public static HttpClient client(Duration timeout) {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .followRedirects(HttpClient.Redirect.NEVER)
                .connectTimeout(timeout)
                .build();
    }

    DeliveryResult post(JsonNode body) throws InterruptedException {
        return post(body.toString().getBytes(UTF_8), Map.of("Content-Type", "application/json"));
    }

    public DeliveryResult post(byte[] body, Map<String, String> headers) throws InterruptedException {
        try {
            HttpRequest.Builder post = request.copy().POST(HttpRequest.BodyPublishers.ofByteArray(body));
            headers.forEach(post::setHeader);
            HttpResponse<InputStream> response = client.send(post.build(), HttpResponse.BodyHandlers.ofInputStream());
            // The status says all, and a body may never end.
            response.body().close();
            int status = response.statusCode();
            DeliveryResult.Kind kind = status / 100 == 2
                    ? DeliveryResult.Kind.DELIVERED
                    : status >= 500 || PASSING.contains(status)
                            ? DeliveryResult.Kind.FAILED
                            : DeliveryResult.Kind.REJECTED;
            return new DeliveryResult(
                    kind,
                    "HTTP " + status + (status / 100 == 3 ? ", a redirect, which is not followed" : ""),
                    response.headers()
                            .firstValue("Retry-After")
                            .map(HttpReceiver::retryAfter)
                            .orElse(Duration.ZERO));
        } catch (IOException | IllegalArgumentException e) {
            return DeliveryResult.failed(reason(e));
        }
    }

    private static Duration retryAfter(String header) {
        Duration asked;
        try {
            asked = header.matches("\\d{1,15}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            Instant.now(),
                            ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant());
        } catch (DateTimeParseException e) {
            return Duration.ZERO;
        }
        return asked.isNegative() ? Duration.ZERO : Collections.min(List.of(asked, MAX_RETRY_AFTER));
    }

    private static String reason(Exception error) {
        List<Throwable> chain = Throwables.getCausalChain(error);
        if (error instanceof HttpTimeoutException) {
            return "no answer in time";
        }
        if (chain.stream().anyMatch(UnresolvedAddressException.class::isInstance)) {
            return "its host is unknown";
        }
        if (chain.stream().anyMatch(SSLException.class::isInstance)) {
            return "TLS failed; it may not speak it, or its certificate may not be trusted";
        }
        return error instanceof ConnectException
                ? "cannot connect"
                : "the connection broke, or the answer was not HTTP";
    }
}
