package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Throwables;
import io.pgsoak.app.web.DaemonAddress;
import io.pgsoak.app.web.Token;
import io.pgsoak.model.SoakException;
import io.pgsoak.report.Json;
import io.pgsoak.run.datadir.DataDir;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;

/** Sends commands to a running pgsoak. */
public final class DaemonClient {
    private static final Duration TIMEOUT = Duration.ofMinutes(2);
    private static final Duration LOOK_EVERY = Duration.ofMillis(200);

    private final DaemonAddress daemonAddress;
    private final Token token;

    public DaemonClient(DaemonAddress daemonAddress, Token token) {
        this.daemonAddress = daemonAddress;
        this.token = token;
    }

    /** Finds the pgsoak that has claimed the directory, and waits for one that does not listen yet. */
    public static DaemonClient of(DataDir dataDir) throws InterruptedException {
        for (long looks = TIMEOUT.dividedBy(LOOK_EVERY); looks > 0; looks--) {
            Optional<DaemonAddress> daemonAddress = DaemonAddress.read(dataDir);
            long owner = dataDir.owner()
                    .orElseThrow(() -> SoakException.unable(
                            "No pgsoak is running in " + dataDir + ".",
                            "Start one with 'pgsoak server', or give the --data-dir that it uses."));
            // The port of a pgsoak that was killed may be anyone's by now, and must not get the token.
            if (daemonAddress.isPresent() && daemonAddress.get().pid() == owner) {
                return new DaemonClient(daemonAddress.get(), Token.read(dataDir));
            }
            Thread.sleep(LOOK_EVERY.toMillis());
        }
        throw SoakException.unable(
                "The pgsoak in " + dataDir + " does not serve HTTP.", "Only 'run' and 'server' take commands.");
    }

    /** Posts to a path below {@code /api/v1}, and returns the answer or throws the refusal. */
    public JsonNode post(String path, JsonNode body) throws InterruptedException {
        HttpResponse<String> response;
        JsonNode answer;
        try {
            response = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    .proxy(HttpClient.Builder.NO_PROXY)
                    .sslContext(PinnedTrust.context(daemonAddress.certificates()))
                    .build()
                    .send(
                            HttpRequest.newBuilder(URI.create(daemonAddress.url() + "/api/v1" + path))
                                    .timeout(TIMEOUT)
                                    .header("Authorization", token.authorization())
                                    .header("Content-Type", "application/json")
                                    .POST(HttpRequest.BodyPublishers.ofString(body.toString()))
                                    .build(),
                            HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            String reason = e instanceof ConnectException
                    ? "nothing listens there"
                    : String.valueOf(Throwables.getRootCause(e).getMessage());
            throw SoakException.unable(
                    "Cannot reach pgsoak at " + daemonAddress.url() + ": " + reason + ".", "Its log may say why.");
        }
        int status = response.statusCode();
        try {
            answer = Json.read(response.body());
        } catch (UncheckedIOException e) {
            throw SoakException.unable(
                    daemonAddress.url() + " answered with status " + status + ", and not in JSON.",
                    "Commands need server.rootPath and server.applicationContextPath at their defaults.");
        }
        if (status / 100 == 2) {
            return answer;
        }
        String problem = answer.path("message").asText("pgsoak answered with status " + status + ".");
        throw switch (status) {
            case 400, 404, 413 -> SoakException.badInput(problem, "");
            case 401 ->
                SoakException.unable("The token was refused.", "A new token takes effect when pgsoak restarts.");
            default -> SoakException.unable(problem, "");
        };
    }
}
