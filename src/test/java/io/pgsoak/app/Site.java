package io.pgsoak.app;

import io.pgsoak.app.remote.Contact;
import io.pgsoak.config.Config;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.web.Health;
import io.pgsoak.web.Meters;
import io.pgsoak.web.Routes;
import io.pgsoak.web.access.Token;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The routes on a real Jetty, over some data directory. */
public final class Site implements AutoCloseable {
    private final DataDir dataDir;
    private final Http http;
    private final String url;

    public Site(Path directory, String... assignments) throws IOException {
        this(new DataDir(Files.createDirectories(directory).toString()), new Controls(), assignments);
    }

    Site(DataDir dataDir, Controls controls, String... assignments) {
        Config config = Configs.of(Stream.concat(Stream.of("server.connector.port=0"), Stream.of(assignments))
                .toArray(String[]::new));
        this.dataDir = dataDir;
        http = new Http(new Framework(config), dataDir);
        http.start(
                config.access(),
                new Routes(Store.open(dataDir.history()), new Meters(), new Health(), controls, config::withLoad),
                () -> {});
        http.await();
        url = Contact.read(dataDir).orElseThrow().url();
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
