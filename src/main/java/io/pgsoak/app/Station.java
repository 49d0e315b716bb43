package io.pgsoak.app;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.outbound.PushConfig;
import io.pgsoak.notify.Notifier;
import io.pgsoak.notify.Pace;
import io.pgsoak.notify.Systemd;
import io.pgsoak.render.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.run.Observer;
import io.pgsoak.run.Soak;
import io.pgsoak.run.Stop;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.home.DataDir;
import io.pgsoak.run.home.Janitor;
import io.pgsoak.run.home.ReportFiles;
import io.pgsoak.store.Store;
import io.pgsoak.web.Health;
import io.pgsoak.web.Meters;
import io.pgsoak.web.Routes;
import io.pgsoak.web.Starter;
import io.pgsoak.web.metrics.OtlpPush;
import io.pgsoak.workload.Dataset;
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
public final class Station implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Station.class);

    private final Http http;
    private final DataDir.Claim claim;
    private final Store.Claim storeClaim;
    private final Notifier notifier;
    private final @Nullable OtlpPush push;
    private final Heartbeat heartbeat = new Heartbeat(new Systemd(System.getenv()));
    private final Janitor janitor;
    private final Soak.Context context;

    /** For a single run. */
    public Station(Config config, Stop stop) {
        this(config, stop, Soak.OnStop.END, Station::refuseToStart, List.of());
    }

    Station(Config config, Stop stop, Soak.OnStop onStop, Starter starter, List<Observer> more) {
        Framework framework = new Framework(config).startLogging();
        DataDir dataDir = new DataDir(config.dataDir());
        // A second pgsoak in the same directory most likely wants the same port too, and the directory is the better
        // clue.
        if (dataDir.owner().isPresent()) {
            dataDir.claim().close();
        }
        http = new Http(framework, dataDir);
        claim = dataDir.claim();
        Store store = Store.open(config.store(), dataDir.history());
        storeClaim = store.claim();
        push = startPushing(config.push(), http.port());
        Meters meters = new Meters(id -> store.read(id, Summarizer::summarize), push == null ? null : push.registry());
        Health health = new Health();
        Narrator narrator = new Narrator();
        Controls controls = new Controls();
        http.start(config.access(), new Routes(store, meters, health, controls, starter), heartbeat::start);
        notifier = new Notifier(config.notifications(), store, Json.styled(new ObjectMapper()), Pace.USUAL);
        new ReportFiles(dataDir).writeMissing(store);
        janitor = new Janitor(config.store(), store, dataDir);
        Dataset.Progress progress = new Dataset.Progress() {
            @Override
            public void show(String stage, double done) {
                narrator.show(stage, done);
                heartbeat.show(stage, done);
            }

            @Override
            public void waiting(String why) {
                heartbeat.say(why);
            }
        };
        List<Observer> observers = new ArrayList<>(List.of(meters, health, narrator, heartbeat));
        observers.addAll(more);
        context = new Soak.Context(dataDir, notifier.store(), stop, onStop, controls, progress, observers);
    }

    private static @Nullable OtlpPush startPushing(PushConfig config, int port) {
        if (config.masked()) {
            LOG.warn("otlp holds a mask in place of its URL or a header, so no metrics are pushed.");
        }
        URI url = config.url();
        return url == null ? null : new OtlpPush(url, config, port);
    }

    private static Config refuseToStart(ObjectNode figures) {
        throw new Starter.Busy("This pgsoak does one run. Only 'pgsoak server' starts another.");
    }

    /** Sets the line that systemd shows while no load is driven. */
    void say(String line) {
        heartbeat.say(line);
    }

    public Soak.Context context() {
        return context;
    }

    public void awaitHttp() {
        http.await();
    }

    @Override
    public void close() {
        heartbeat.close();
        janitor.close();
        notifier.close();
        if (push != null) {
            push.close();
        }
        http.close();
        storeClaim.close();
        claim.close();
    }
}
