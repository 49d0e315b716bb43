package io.pgsoak.app.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.dropwizard.jersey.errors.ErrorMessage;
import io.pgsoak.config.AccessConfig;
import io.pgsoak.model.Format;
import io.pgsoak.report.Json;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Set;

/** Stands in front of every route. */
public final class AuthFilter extends HttpFilter {
    private static final Set<String> READING = Set.of("GET", "HEAD");

    private static final String CHALLENGE = "Bearer realm=\"pgsoak\"";

    private final transient Token token;
    private final transient Token readToken;
    private final transient AllowedHosts hosts;
    private final boolean openToRead;

    /** Takes the address that pgsoak listens on. */
    public AuthFilter(AccessConfig access, Token token, Token readToken, InetSocketAddress listening) {
        this.token = token;
        this.readToken = readToken;
        boolean loopback = listening.getAddress().isLoopbackAddress();
        openToRead = switch (access.tokenForReading()) {
            case AUTO -> loopback;
            case ALWAYS -> false;
            case NEVER -> true;
        };
        hosts = new AllowedHosts(
                access.hosts(), List.of("localhost", listening.getHostString(), loopback ? "localhost" : machine()));
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        // Users' text is in the answers, and no browser may take it for a page.
        response.setHeader("X-Content-Type-Options", "nosniff");
        // Only HTTP/1.0 may leave it out, and no browser speaks that.
        String host = requireNonNullElse(request.getHeader("Host"), "localhost");
        String origin = request.getHeader("Origin");
        if (!hosts.allowsHost(host, request.getLocalAddr())) {
            refuse(
                    response,
                    403,
                    "The Host " + Format.quote(host) + " is foreign. If it is yours, add its name to access.hosts.");
        } else if (origin != null && !hosts.allowsOrigin(origin, host)) {
            refuse(
                    response,
                    403,
                    "The Origin " + Format.quote(origin)
                            + " is foreign. If it is yours, add its name to access.hosts.");
        } else if ((openToRead && READING.contains(request.getMethod()))
                || token.isIn(request.getHeader("Authorization"))) {
            chain.doFilter(request, response);
        } else if (readToken.isIn(request.getHeader("Authorization"))) {
            if (READING.contains(request.getMethod())) {
                chain.doFilter(request, response);
            } else {
                response.setHeader("WWW-Authenticate", CHALLENGE + ", error=\"insufficient_scope\"");
                refuse(response, 403, "That token can only read. A change needs the one from the file 'token'.");
            }
        } else if (READING.contains(request.getMethod())
                && request.getRequestURI().equals("/")) {
            // A browser cannot send the token by itself. The page holds no data, and asks for it.
            response.setHeader("WWW-Authenticate", CHALLENGE);
            response.setStatus(401);
            chain.doFilter(request, response);
        } else {
            response.setHeader("WWW-Authenticate", CHALLENGE);
            refuse(
                    response,
                    401,
                    "This needs the token from the file 'token'"
                            + (READING.contains(request.getMethod()) ? " or 'read-token'" : "")
                            + " in the data directory, as 'Authorization: Bearer TOKEN'.");
        }
    }

    private static void refuse(HttpServletResponse response, int status, String message) throws IOException {
        response.setStatus(status);
        response.setContentType("application/json");
        // The request's body is left unread, so its connection is of no further use.
        response.setHeader("Connection", "close");
        response.getOutputStream()
                .write(Json.write(new ErrorMessage(status, message)).getBytes(UTF_8));
    }

    private static String machine() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "localhost";
        }
    }
}
