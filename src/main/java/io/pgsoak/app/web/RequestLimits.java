package io.pgsoak.app.web;

import java.time.Duration;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.handler.QoSHandler;

/**
 * Keeps threads free for {@code /health}, on which systemd and Kubernetes act. A reader that stalls, or a report, holds its
 * thread for long, so each kind of request has a share of them. The rest wait their turn without one.
 */
public final class RequestLimits {
    private static final Duration MAX_WAIT = Duration.ofMinutes(5);

    private RequestLimits() {}

    public static void install(Server server, int threads) {
        QoSHandler commands = limited(server.getHandler(), threads / 8);
        commands.includeMethod("POST");
        QoSHandler scrapes = limited(commands, threads / 8);
        scrapes.includePath("/metrics");
        QoSHandler reads = limited(scrapes, threads / 4);
        reads.excludeMethod("POST");
        reads.excludePath("/health", "/metrics");
        server.setHandler(reads);
    }

    private static QoSHandler limited(Handler next, int atOnce) {
        QoSHandler handler = new QoSHandler(next);
        handler.setMaxRequestCount(Math.max(1, atOnce));
        handler.setMaxSuspend(MAX_WAIT);
        return handler;
    }
}
