package io.pgsoak.app;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.dropwizard.core.Application;
import io.dropwizard.core.Configuration;
import io.dropwizard.core.setup.Environment;
import io.dropwizard.lifecycle.AutoCloseableManager;
import io.micrometer.core.instrument.MeterRegistry;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.app.metrics.OtlpPush;
import io.pgsoak.app.web.Activity;
import io.pgsoak.app.web.CompareResource;
import io.pgsoak.app.web.ControlResource;
import io.pgsoak.app.web.OpenApiResource;
import io.pgsoak.app.web.RunHealthCheck;
import io.pgsoak.app.web.RunIdsResource;
import io.pgsoak.app.web.RunStarter;
import io.pgsoak.app.web.RunsResource;
import io.pgsoak.app.web.Servlets;
import io.pgsoak.app.web.StatusResource;
import io.pgsoak.app.web.TimelineResource;
import io.pgsoak.config.Config;
import io.pgsoak.os.Systemd;
import io.pgsoak.report.Json;
import io.pgsoak.run.SoakRun;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.RunObserver;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.datadir.ReportFiles;
import io.pgsoak.run.datadir.RetentionService;
import io.pgsoak.run.notify.Notifier;
import io.pgsoak.run.notify.RetryPolicy;
import io.pgsoak.store.Store;
import java.net.URI;
import java.util.stream.Stream;
import org.eclipse.jetty.util.component.ContainerLifeCycle;
import org.eclipse.jetty.util.component.LifeCycle;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The Dropwizard application behind {@code run}, {@code server} and {@code experiment}. The command line is picocli's, so
 * a command calls {@link #start} in place of Dropwizard's own {@code server} command.
 */
public final class PgsoakApplication extends Application<Configuration> implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PgsoakApplication.class);

    private final Config config;
    private final StopSignal stop;
    private final @Nullable Daemon daemon;
    private final DataDir dataDir;
    private final HttpServer http;
    private final Activity activity = new Activity();
    private final SystemdReporter systemd = new SystemdReporter(new Systemd(System.getenv()), activity);

    /** Not Jetty's to start and stop: the run does not wait for Jetty, and the claims must outlast it. */
    private final ContainerLifeCycle managed = new ContainerLifeCycle();

    private SoakRun.@Nullable Context context;

    /** Refuses a busy data directory or port, and changes nothing. */
    private PgsoakApplication(Config config, StopSignal stop, @Nullable Daemon daemon, DropwizardConfig dropwizard) {
        this.config = config;
        this.stop = stop;
        this.daemon = daemon;
        dataDir = new DataDir(config.dataDir());
        // A second pgsoak in the same directory most likely wants the same port too. The directory is the better clue.
        if (dataDir.owner().isPresent()) {
            dataDir.claim().close();
        }
        http = new HttpServer(dropwizard.configuration(), dataDir);
    }

    /** For a command that does its own runs, and starts none on request. */
    public static PgsoakApplication start(Config config, StopSignal stop) {
        return start(config, stop, null);
    }

    static PgsoakApplication start(Config config, StopSignal stop, @Nullable Daemon daemon) {
        DropwizardConfig dropwizard = new DropwizardConfig(config).startLogging();
        PgsoakApplication application = new PgsoakApplication(config, stop, daemon, dropwizard);
        Environment environment = dropwizard.environment();
        application.run(dropwizard.configuration(), environment);
        environment.lifecycle().attach(application.managed);
        LifeCycle.start(application.managed);
        application.http.start(environment, config.access(), application.systemd::start);
        return application;
    }

    @Override
    public void run(Configuration configuration, Environment environment) {
        // The store
        manage(environment, dataDir.claim());
        Store store = Store.open(config.store(), dataDir.history());
        manage(environment, store.claim());
        new ReportFiles(dataDir).writeMissing(store);

        // Managed services, which stop in the reverse order
        manage(environment, http);
        MeterRegistry pushed = pushMetrics(environment);
        Notifier notifier = manage(
                environment,
                new Notifier(config.notifications(), store, Json.styled(new ObjectMapper()), RetryPolicy.USUAL));
        manage(environment, new RetentionService(config.store(), store, dataDir));
        manage(environment, systemd);

        // The health check
        RunHealthCheck health = new RunHealthCheck();
        environment.healthChecks().register("run", health);

        // Resources
        Meters meters = new Meters(pushed);
        Controls controls = new Controls();
        registerResources(
                environment, store, controls, activity, daemon == null ? PgsoakApplication::refuseToStart : daemon);
        Servlets.register(environment, meters, health);

        // What a run works with
        ProgressReporter progress = new ProgressReporter();
        context = new SoakRun.Context(
                dataDir,
                notifier.store(),
                stop,
                daemon == null ? SoakRun.OnStop.END : SoakRun.OnStop.LEAVE_TO_RESUME,
                controls,
                activity.alongWith(progress),
                Stream.<RunObserver>concat(
                                Stream.of(meters, health, progress, activity, systemd), Stream.ofNullable(daemon))
                        .toList());
    }

    static void registerResources(
            Environment environment, Store store, Controls controls, Activity activity, RunStarter starter) {
        environment.jersey().register(new StatusResource(activity));
        environment.jersey().register(new ControlResource(store, controls, starter));
        environment.jersey().register(new OpenApiResource());
        environment.jersey().register(new RunsResource(store));
        environment.jersey().register(new RunIdsResource(store));
        environment.jersey().register(new TimelineResource(store));
        environment.jersey().register(new CompareResource(store));
    }

    @Override
    public String getName() {
        return DropwizardConfig.NAME;
    }

    /** Dropwizard would send its first log lines to standard output; {@code logback.xml} has that job here. */
    @Override
    protected void bootstrapLogging() {}

    public SoakRun.Context context() {
        return requireNonNull(context);
    }

    public void awaitHttp() {
        http.await();
    }

    Activity activity() {
        return activity;
    }

    @Override
    public void close() {
        // A daemon comes back, and its pages go on trying.
        if (daemon == null) {
            activity.exit();
        }
        LifeCycle.stop(managed);
    }

    /** Returns the registry that is pushed; null if there is none. */
    private @Nullable MeterRegistry pushMetrics(Environment environment) {
        if (config.push().masked()) {
            LOG.warn("otlp holds a mask in place of its URL or a header, so no metrics are pushed.");
        }
        URI url = config.push().url();
        return url == null
                ? null
                : manage(environment, new OtlpPush(url, config.push(), http.port()))
                        .registry();
    }

    private static <T extends AutoCloseable> T manage(Environment environment, T service) {
        environment.lifecycle().manage(new AutoCloseableManager(service));
        return service;
    }

    private static Config refuseToStart(ObjectNode figures) {
        throw new RunStarter.Busy("This pgsoak does one run. Only 'pgsoak server' starts another.");
    }
}
