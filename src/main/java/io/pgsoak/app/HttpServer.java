package io.pgsoak.app;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.server.SimpleServerFactory;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.jetty.HttpConnectorFactory;
import io.dropwizard.jetty.HttpsConnectorFactory;
import io.pgsoak.app.web.AuthFilter;
import io.pgsoak.app.web.DaemonAddress;
import io.pgsoak.app.web.ErrorHandlers;
import io.pgsoak.app.web.RequestLimits;
import io.pgsoak.app.web.Token;
import io.pgsoak.config.AccessConfig;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.run.datadir.DataDir;
import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Jetty, started in the background so that the private server and the data need not wait for it. */
final class HttpServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);

    private final SimpleServerFactory factory;
    private final DataDir dataDir;
    private final String host;
    private final InetSocketAddress address;
    private final AtomicBoolean announced = new AtomicBoolean();
    private @Nullable CompletableFuture<Server> started;

    /** Refuses a port that is busy, at once and before anything is changed. */
    HttpServer(Configuration configuration, DataDir dataDir) {
        factory = (SimpleServerFactory) configuration.getServerFactory();
        this.dataDir = dataDir;
        HttpConnectorFactory connector = (HttpConnectorFactory) factory.getConnector();
        if (connector instanceof HttpsConnectorFactory tls) {
            // AuthFilter checks the Host. Jetty would hold it to the certificate, and so turn away commands on
            // loopback.
            tls.setDisableSniHostCheck(true);
            checkKeyStore(tls);
        }
        host = requireNonNullElse(connector.getBindHost(), "0.0.0.0");
        address = new InetSocketAddress(host, connector.getPort());
        try (ServerSocket connection = new ServerSocket()) {
            connection.bind(address);
        } catch (IOException e) {
            throw cannotListen(e);
        }
    }

    /** As configured, so 0 for any that is free. */
    int port() {
        return address.getPort();
    }

    /** The data directory must be claimed by now. */
    void start(Environment environment, AccessConfig access, Runnable whenListening) {
        AuthFilter authFilter =
                new AuthFilter(access, Token.provide(dataDir), Token.provideForReading(dataDir), address);
        started = CompletableFuture.supplyAsync(() -> {
            Server server = serve(environment, authFilter);
            record(server);
            whenListening.run();
            return server;
        });
    }

    /** Waits until it listens and says where, or throws why it does not. */
    void await() {
        try {
            ServerConnector connector = connector(requireNonNull(started).join());
            if (!announced.getAndSet(true)) {
                LOG.info("Serving the page, /metrics and /api/v1/runs at {}", url(connector, host));
                if (!address.getAddress().isLoopbackAddress() && !isSecure(connector)) {
                    LOG.warn("HTTP is open beyond loopback without TLS, so the network can read the token.");
                }
            }
        } catch (CompletionException e) {
            throw cannotListen(e);
        }
    }

    @Override
    public void close() {
        try {
            if (started != null) {
                Server server = started.join();
                DaemonAddress.erase(dataDir);
                server.stop();
            }
        } catch (Exception e) {
            LOG.debug("Jetty did not stop cleanly.", e);
        }
    }

    private Server serve(Environment environment, AuthFilter authFilter) {
        environment
                .servlets()
                .addFilter("guard", authFilter)
                .addMappingForUrlPatterns(EnumSet.of(DispatcherType.REQUEST), false, "/*");
        ErrorHandlers.install(environment);
        Server server = factory.build(environment);
        ErrorHandlers.install(server);
        RequestLimits.install(server, factory.getMaxThreads());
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

    private void record(Server server) {
        ServerConnector connector = connector(server);
        InetAddress reached =
                address.getAddress().isAnyLocalAddress() ? InetAddress.getLoopbackAddress() : address.getAddress();
        try {
            new DaemonAddress(
                            ProcessHandle.current().pid(),
                            url(connector, reached.getHostAddress()),
                            certificates(server))
                    .write(dataDir);
        } catch (IOException | GeneralSecurityException e) {
            LOG.warn(
                    "Cannot record the address in {}, so commands will not find this pgsoak: {}",
                    dataDir,
                    e.getMessage());
        }
    }

    private static List<String> certificates(Server server) throws GeneralSecurityException {
        List<String> certificates = new ArrayList<>();
        for (SslContextFactory tls : server.getBeans(SslContextFactory.class)) {
            KeyStore keys = tls.getKeyStore();
            for (String alias : Collections.list(keys.aliases())) {
                if (keys.entryInstanceOf(alias, KeyStore.PrivateKeyEntry.class)) {
                    certificates.add(Base64.getEncoder()
                            .encodeToString(keys.getCertificate(alias).getEncoded()));
                }
            }
        }
        return certificates;
    }

    /** Jetty would find this out much later, and it would look like a busy port. */
    private static void checkKeyStore(HttpsConnectorFactory tls) {
        String path = tls.getKeyStorePath();
        if (path == null || tls.getKeyStoreProvider() != null) {
            return;
        }
        String hint = "server.connector.keyStorePath must be a PKCS #12 file, and keyStorePassword its password.";
        try (InputStream in = Files.newInputStream(Path.of(path))) {
            KeyStore.getInstance(tls.getKeyStoreType())
                    .load(in, requireNonNullElse(tls.getKeyStorePassword(), "").toCharArray());
        } catch (IOException | GeneralSecurityException e) {
            String reason = e instanceof IOException io ? FileErrors.reason(io) : e.getMessage();
            throw SoakException.badInput("Cannot open the key store " + path + ": " + reason + ".", hint);
        }
    }

    private static ServerConnector connector(Server server) {
        return (ServerConnector) server.getConnectors()[0];
    }

    private static boolean isSecure(ServerConnector connector) {
        return connector.getProtocols().contains("ssl");
    }

    private static String url(ServerConnector connector, String host) {
        return (isSecure(connector) ? "https://" : "http://")
                + new ConnectionString.Address(host, connector.getLocalPort());
    }

    private SoakException cannotListen(Exception error) {
        return SoakException.unable(
                "Cannot listen on " + Format.oneLine(host) + ":" + address.getPort() + ": "
                        + Throwables.getRootCause(error).getMessage() + ".",
                "Choose another port with --port, or any free one with --port 0.");
    }
}
