package io.pgsoak.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.Words;
import io.pgsoak.store.Store;
import io.pgsoak.web.Health;
import io.pgsoak.web.Meters;
import io.pgsoak.web.Routes;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, started in the background so that the private server and the data need not wait for it. */
final class Http implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Http.class);

    private final Framework framework;
    private final String host;
    private final int port;
    private @Nullable CompletableFuture<Server> started;

    /** Refuses a port that is busy, at once and before anything is changed. */
    Http(Framework framework) {
        this.framework = framework;
        HttpConnectorFactory connector = (HttpConnectorFactory)
                ((SimpleServerFactory) framework.configuration().getServerFactory()).getConnector();
        host = requireNonNullElse(connector.getBindHost(), "0.0.0.0");
        port = connector.getPort();
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(host, port));
        } catch (IOException e) {
            throw cannotListen(e);
        }
    }

    void start(Store store, Meters meters, Health health, Runnable whenListening) {
        started = CompletableFuture.supplyAsync(() -> {
            Server server = serve(store, meters, health);
            whenListening.run();
            return server;
        });
    }

    /** Waits until it listens and says where, or throws why it does not. */
    void await() {
        try {
            ServerConnector connector =
                    (ServerConnector) requireNonNull(started).join().getConnectors()[0];
            String scheme = connector.getProtocols().contains("ssl") ? "https" : "http";
            LOG.info(
                    "Serving /metrics and /api/v1/runs at {}://{}",
                    scheme,
                    new ConnectionString.Address(host, connector.getLocalPort()));
        } catch (CompletionException e) {
            throw cannotListen(e);
        }
    }

    @Override
    public void close() {
        try {
            if (started != null) {
                started.join().stop();
            }
        } catch (Exception e) {
            LOG.debug("Jetty did not stop cleanly.", e);
        }
    }

    private Server serve(Store store, Meters meters, Health health) {
        Environment environment = framework.environment();
        Routes.install(environment, store, meters, health);
        Server server = framework.configuration().getServerFactory().build(environment);
        // It must go on serving while a signal ends the run, and then stop at once.
        server.setStopAtShutdown(false);
        server.setStopTimeout(0);
        try {
            server.start();
        } catch (Exception e) {
            throw new CompletionException(e);
        }
        return server;
    }

    private SoakException cannotListen(Exception error) {
        return SoakException.unable(
                "Cannot listen on " + Words.oneLine(host) + ":" + port + ": "
                        + Throwables.getRootCause(error).getMessage() + ".",
                "Choose another port with --port, or any free one with --port 0.");
    }
}
