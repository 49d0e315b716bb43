package io.pgsoak.app;

import io.dropwizard.core.setup.Environment;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.app.web.Activity;
import io.pgsoak.app.web.DaemonAddress;
import io.pgsoak.app.web.RunHealthCheck;
import io.pgsoak.app.web.RunStarter;
import io.pgsoak.app.web.Servlets;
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
    final Activity activity = new Activity();

    public Site(Path directory, String... assignments) throws IOException {
        this(new DataDir(Files.createDirectories(directory).toString()), new Controls(), assignments);
    }

    Site(DataDir dataDir, Controls controls, String... assignments) {
        Config config = Configs.of(Stream.concat(Stream.of("server.connector.port=0"), Stream.of(assignments))
                .toArray(String[]::new));
        this.dataDir = dataDir;
        activity.say(Activity.Phase.IDLE, "Idle");
        http = serve(config, dataDir, controls, activity, config::withLoad);
        url = DaemonAddress.read(dataDir).orElseThrow().url();
    }

    /** Without the application's services, which would claim the directory and expire its history. */
    static HttpServer serve(Config config, DataDir dataDir, Controls controls, Activity activity, RunStarter starter) {
        DropwizardConfig dropwizard = new DropwizardConfig(config);
        Environment environment = dropwizard.environment();
        RunHealthCheck health = new RunHealthCheck();
        environment.healthChecks().register("run", health);
        PgsoakApplication.registerResources(environment, Store.open(dataDir.history()), controls, activity, starter);
        Servlets.register(environment, new Meters(), health);
        HttpServer http = new HttpServer(dropwizard.configuration(), dataDir);
        http.start(environment, config.access(), () -> {});
        http.await();
        return http;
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
