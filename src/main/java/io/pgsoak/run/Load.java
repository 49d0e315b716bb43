package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.fleet.lead.Foreman;
import io.pgsoak.load.Entrance;
import io.pgsoak.load.Entrances;
import io.pgsoak.load.Ledger;
import io.pgsoak.load.LoadDriver;
import io.pgsoak.load.Mix;
import io.pgsoak.load.Share;
import io.pgsoak.load.TickSource;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.model.Run;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.render.Json;
import io.pgsoak.run.tick.FleetTicking;
import io.pgsoak.run.tick.OwnTicking;
import io.pgsoak.run.tick.RunClock;
import io.pgsoak.run.tick.Ticking;
import io.pgsoak.sample.Chore;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.activity.ForeignLoad;
import io.pgsoak.sample.activity.LedgerSampler;
import io.pgsoak.sample.host.DriverSampler;
import io.pgsoak.sample.scale.PoolSampler;
import io.pgsoak.sample.server.SliceSampler;
import io.pgsoak.store.Store;
import io.pgsoak.workload.Dataset;
import io.pgsoak.workload.InUse;
import io.pgsoak.workload.Workload;
import io.pgsoak.workload.Workloads;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What loads the server in a run: a workload on its data, driven here or by the drivers, or someone else, whom pgsoak only
 * watches.
 */
final class Load implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Load.class);
    private static final String LEDGER = "ledger";

    /** A larger ledger is not written every second. */
    private static final int LEDGER_BYTES_A_SECOND = 4096;

    /** A workload whose data is ready, and marked as in use. */
    private record Own(Dataset dataset, Dataset.Ready data, long seed, Entrances entrances, Mix mix, InUse inUse) {}

    private final Config config;
    private final Optional<Own> own;
    private final Optional<Foreman> foreman;

    /** Empty if the drivers take the ticks. */
    private final Optional<TickSource> ticks;

    private int ticksUntilLedger;

    private Load(Config config, Optional<Own> own, Optional<Foreman> foreman, Optional<TickSource> ticks) {
        this.config = config;
        this.own = own;
        this.foreman = foreman;
        this.ticks = ticks;
    }

    /**
     * Loads the data if there is a workload and it is absent. Watching creates nothing.
     *
     * @return empty if the data that a resumed run began with has been dropped
     */
    static Optional<Load> prepare(Config config, Database database, @Nullable Run resumed, Soak.Context context)
            throws InterruptedException {
        Workload workload = Workloads.of(config).orElse(null);
        if (workload == null) {
            return Optional.of(new Load(config, Optional.empty(), Optional.empty(), Optional.of(new ForeignLoad())));
        }
        long seed = Workloads.seed(config);
        Dataset dataset = new Dataset(database, config.target().schema(), workload);
        Optional<Dataset.Ready> kept = resumed == null ? Optional.empty() : dataset.resume(noted(resumed, "dataSeed"));
        if (resumed != null && kept.isEmpty()) {
            return Optional.empty();
        }
        if (config.scale().drivers() == 0) {
            Own own = own(config, database, dataset, seed, kept, context);
            return Optional.of(new Load(
                    config,
                    Optional.of(own),
                    Optional.empty(),
                    Optional.of(new LoadDriver(own.entrances, own.mix, config.load(), seed, Share.WHOLE))));
        }
        Foreman foreman = new Foreman(
                config,
                context.store(),
                database,
                resumed == null ? new SecureRandom().nextLong() >>> 16 : noted(resumed, "job"),
                seed,
                context.onStop() == Soak.OnStop.LEAVE_TO_RESUME);
        try {
            if (resumed == null) {
                foreman.callForLoading();
            }
            return Optional.of(new Load(
                    config,
                    Optional.of(own(config, database, dataset, seed, kept, context)),
                    Optional.of(foreman),
                    Optional.empty()));
        } catch (RuntimeException | InterruptedException e) {
            foreman.close();
            throw e;
        }
    }

    /** Takes the data of a run that is resumed. */
    private static Own own(
            Config config,
            Database database,
            Dataset dataset,
            long seed,
            Optional<Dataset.Ready> kept,
            Soak.Context context)
            throws InterruptedException {
        Dataset.Ready data =
                kept.isPresent() ? kept.get() : LoadingGuard.prepare(config, dataset, seed, context.progress());
        Workload workload = dataset.workload();
        if (!data.loadedNow()) {
            LOG.info("Using the data that is already loaded: {}.", workload.size());
            if (kept.isEmpty()) {
                dataset.reset();
            }
        }
        return new Own(
                dataset,
                data,
                seed,
                Entrances.find(config.scale(), database, workload.distribution().routable()),
                workload.mix(data.seed(), config.load().clients()),
                dataset.use());
    }

    Ticking ticking(RunClock timeline, boolean resumed, Soak.Context context, Consumer<Input> sink) {
        if (foreman.isEmpty()) {
            return new OwnTicking(config, ticks.orElseThrow(), timeline, context.stop(), sink);
        }
        foreman.get().settle(own.orElseThrow().data.seed(), timeline::now);
        return new FleetTicking(foreman.get(), config.scale().shares(), resumed, timeline, context, sink);
    }

    /** The samplers that belong to it. */
    List<Sampler> samplers() {
        List<Sampler> samplers = new ArrayList<>();
        ticks.filter(Sampler.class::isInstance).map(Sampler.class::cast).ifPresent(samplers::add);
        driver().ifPresent(driver -> {
            samplers.addAll(LedgerSampler.of(driver.ledger()));
            samplers.add(new DriverSampler(driver.punctuality()));
        });
        own.ifPresent(load -> {
            samplers.add(new Chore("in_use", load.inUse::renew));
            Set<String> poolers = new HashSet<>();
            load.entrances.writers().stream()
                    .filter(Entrance::isShared)
                    .map(entrance -> entrance.database().address())
                    .filter(address -> poolers.add(address.hosts()))
                    .map(PoolSampler::new)
                    .forEach(samplers::add);
            Duration every = config.sampling().sliceInterval();
            if (!every.isZero() && !load.dataset.workload().slice(0).isEmpty()) {
                samplers.add(new SliceSampler(
                        load.dataset.workload(), every, Instant.now().getEpochSecond() / every.toSeconds()));
            }
        });
        return samplers;
    }

    boolean keepsLedger() {
        return own.filter(load -> load.mix.ledger().isKept()).isPresent();
    }

    /** Empty if the drivers keep it. */
    Optional<Ledger> ledger() {
        return driver().map(LoadDriver::ledger);
    }

    /** What its ledger has found since the last tick. */
    List<Event> takeEvents(Instant at) {
        return driver().map(driver -> driver.takeEvents(at)).orElse(List.of());
    }

    /** Takes up what the server had acknowledged before a run was resumed, so that a reboot of both hides no loss. */
    void restoreLedger(Store store, Run run) {
        driver().ifPresent(driver -> store.state(run.id(), LEDGER).ifPresent(driver.ledger()::restore));
    }

    /** To be called for each tick. */
    void keepLedger(Journal journal, boolean atOnce) {
        driver().filter(unused -> --ticksUntilLedger < 0 || atOnce).ifPresent(driver -> {
            byte[] saved = driver.ledger().save();
            journal.keep(LEDGER, saved);
            ticksUntilLedger = saved.length / LEDGER_BYTES_A_SECOND;
        });
    }

    Optional<Dataset> dataset() {
        return own.map(Own::dataset);
    }

    /** The schema whose tables are watched; an empty one stands for all. */
    String watchedSchema() {
        return own.filter(load -> load.dataset.workload().keepsToItsSchema()).isPresent()
                ? config.target().schema()
                : "";
    }

    String describe() {
        return own.map(load -> load.dataset.workload().describe() + ", "
                        + config.load().describe() + (config.schedule().setsRates() ? " and as scheduled" : "")
                        + (foreman.isEmpty()
                                ? ""
                                : ", from " + Words.count(config.scale().drivers(), "driver"))
                        + load.entrances.describe())
                .orElse("watching load from elsewhere");
    }

    /** Adds pgsoak's own part to what the server and the machines have said. */
    ObjectNode complete(ObjectNode manifest) {
        manifest.putObject("pgsoak")
                .put("version", Load.class.getPackage().getImplementationVersion())
                .put("seed", own.map(Own::seed).orElse(null))
                .put("dataSeed", own.map(load -> load.data.seed()).orElse(null))
                .put("job", foreman.map(Foreman::job).orElse(null))
                .put("ledger", keepsLedger())
                .set("configuration", config.masked());
        return manifest;
    }

    @Override
    public void close() {
        foreman.ifPresent(Foreman::close);
        own.ifPresent(load -> load.inUse.close());
    }

    private Optional<LoadDriver> driver() {
        return ticks.filter(LoadDriver.class::isInstance).map(LoadDriver.class::cast);
    }

    private static long noted(Run run, String name) {
        return Json.read(run.setup().manifest()).at("/pgsoak/" + name).asLong();
    }
}
