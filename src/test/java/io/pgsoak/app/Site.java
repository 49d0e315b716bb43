package io.pgsoak.app;

import io.pgsoak.app.metrics.Meters;
import io.pgsoak.app.web.DaemonAddress;
import io.pgsoak.app.web.Routes;
import io.pgsoak.app.web.RunHealthCheck;
import io.pgsoak.app.web.Token;
import io.pgsoak.config.Config;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The routes on a real Jetty, over some data directory. */
public final class Site implements AutoCloseable {
    private final DataDir dataDir;
    private final HttpServer http;
    private final String url;

    public Site(Path directory, String... assignments) throws IOException {
        this(new DataDir(Files.createDirectories(directory).toString()), new Controls(), assignments);
    }

    Site(DataDir dataDir, Controls controls, String... assignments) {
        Config config = Configs.of(Stream.concat(Stream.of("server.connector.port=0"), Stream.of(assignments))
                .toArray(String[]::new));
        this.dataDir = dataDir;
        http = new HttpServer(new PgsoakApplication(config), dataDir);
        http.start(
                config.access(),
                new Routes(
                        Store.open(dataDir.history()), new Meters(), new RunHealthCheck(), controls, config::withLoad),
                () -> {});
        http.await();
        url = DaemonAddress.read(dataDir).orElseThrow().url();
    }

    public String url() {
        return url + "/";
    }

    String token() {
        return Token.read(dataDir).authorization().substring("Bearer ".length());
    }

    @Override
    public void close() {
        http.close();
    }
}
