package io.pgsoak.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.app.metrics.OtlpPush;
import io.pgsoak.app.web.Routes;
import io.pgsoak.app.web.RunHealthCheck;
import io.pgsoak.app.web.RunStarter;
import io.pgsoak.config.Config;
import io.pgsoak.config.PushConfig;
import io.pgsoak.load.Dataset;
import io.pgsoak.os.Systemd;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.text.Json;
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
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What {@code run} and {@code server} both stand on: the claimed data directory, its store, HTTP, and alerts and metrics
 * going out.
 */
public final class Services implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Services.class);

    private final HttpServer http;
    private final DataDir.Claim claim;
    private final Store.Claim storeClaim;
    private final Notifier notifier;
    private final @Nullable OtlpPush push;
    private final SystemdReporter heartbeat = new SystemdReporter(new Systemd(System.getenv()));
    private final RetentionService retention;
    private final SoakRun.Context context;

    /** For a single run. */
    public Services(Config config, StopSignal stop) {
        this(config, stop, SoakRun.OnStop.END, Services::refuseToStart, List.of());
    }

    Services(Config config, StopSignal stop, SoakRun.OnStop onStop, RunStarter starter, List<RunObserver> more) {
        PgsoakApplication framework = new PgsoakApplication(config).startLogging();
        DataDir dataDir = new DataDir(config.dataDir());
        // A second pgsoak in the same directory most likely wants the same port too, and the directory is the better
        // clue.
        if (dataDir.owner().isPresent()) {
            dataDir.claim().close();
        }
        http = new HttpServer(framework, dataDir);
        claim = dataDir.claim();
        Store store = Store.open(config.store(), dataDir.history());
        storeClaim = store.claim();
        push = startPushing(config.push(), http.port());
        Meters meters = new Meters(id -> store.read(id, Summarizer::summarize), push == null ? null : push.registry());
        RunHealthCheck health = new RunHealthCheck();
        ProgressReporter reporter = new ProgressReporter();
        Controls controls = new Controls();
        http.start(config.access(), new Routes(store, meters, health, controls, starter), heartbeat::start);
        notifier = new Notifier(config.notifications(), store, Json.styled(new ObjectMapper()), RetryPolicy.USUAL);
        new ReportFiles(dataDir).writeMissing(store);
        retention = new RetentionService(config.store(), store, dataDir);
        Dataset.Progress progress = new Dataset.Progress() {
            @Override
            public void show(String stage, double done) {
                reporter.show(stage, done);
                heartbeat.show(stage, done);
            }

            @Override
            public void waiting(String why) {
                heartbeat.say(why);
            }
        };
        List<RunObserver> observers = new ArrayList<>(List.of(meters, health, reporter, heartbeat));
        observers.addAll(more);
        context = new SoakRun.Context(dataDir, notifier.store(), stop, onStop, controls, progress, observers);
    }

    private static @Nullable OtlpPush startPushing(PushConfig config, int port) {
        if (config.masked()) {
            LOG.warn("otlp holds a mask in place of its URL or a header, so no metrics are pushed.");
        }
        URI url = config.url();
        return url == null ? null : new OtlpPush(url, config, port);
    }

    private static Config refuseToStart(ObjectNode figures) {
        throw new RunStarter.Busy("This pgsoak does one run. Only 'pgsoak server' starts another.");
    }

    /** Sets the line that systemd shows while no load is driven. */
    void say(String line) {
        heartbeat.say(line);
    }

    public SoakRun.Context context() {
        return context;
    }

    public void awaitHttp() {
        http.await();
    }

    @Override
    public void close() {
        heartbeat.close();
        retention.close();
        notifier.close();
        if (push != null) {
            push.close();
        }
        http.close();
        storeClaim.close();
        claim.close();
    }
}
