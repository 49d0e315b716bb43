package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.InUseLock;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.driver.Endpoint;
import io.pgsoak.load.driver.Endpoints;
import io.pgsoak.load.driver.LoadDriver;
import io.pgsoak.load.driver.TickSource;
import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.StatementTimer;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Aged;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.postgres.Database;
import io.pgsoak.report.Json;
import io.pgsoak.run.drivers.JobCoordinator;
import io.pgsoak.sample.PeriodicTask;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.host.DriverSampler;
import io.pgsoak.sample.server.ForeignLoad;
import io.pgsoak.sample.server.LedgerSampler;
import io.pgsoak.sample.server.PoolSampler;
import io.pgsoak.sample.server.SliceSampler;
import io.pgsoak.sample.server.TwinSampler;
import io.pgsoak.store.Store;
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
final class LoadSource implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LoadSource.class);
    private static final String LEDGER = "ledger";

    /** A larger ledger is not written every second. */
    private static final int LEDGER_BYTES_A_SECOND = 4096;

    /** A workload whose data is ready, and marked as in use. */
    private record Own(
            Dataset dataset,
            Dataset.Ready data,
            long seed,
            Endpoints endpoints,
            Mix mix,
            InUseLock inUse,
            Optional<Aged> aged) {}

    private final Config config;
    private final Optional<Own> own;
    private final Optional<JobCoordinator> coordinator;

    /** Empty if the drivers take the ticks. */
    private final Optional<TickSource> ticks;

    private int ticksUntilLedger;

    private LoadSource(
            Config config, Optional<Own> own, Optional<JobCoordinator> coordinator, Optional<TickSource> ticks) {
        this.config = config;
        this.own = own;
        this.coordinator = coordinator;
        this.ticks = ticks;
    }

    /**
     * Loads the data if there is a workload and it is absent. Watching creates nothing.
     *
     * @return empty if the data that a resumed run began with has been dropped
     */
    static Optional<LoadSource> prepare(Config config, Target target, @Nullable Run resumed, SoakRun.Context context)
            throws InterruptedException {
        Database database = target.database();
        Workload workload = Workloads.of(config).orElse(null);
        if (workload == null) {
            return Optional.of(
                    new LoadSource(config, Optional.empty(), Optional.empty(), Optional.of(new ForeignLoad())));
        }
        long seed = Workloads.seed(config);
        Dataset dataset = new Dataset(database, config.target().schema(), workload);
        Optional<Dataset.Ready> kept = resumed == null ? Optional.empty() : dataset.resume(noted(resumed, "dataSeed"));
        if (resumed != null && kept.isEmpty()) {
            return Optional.empty();
        }
        if (config.scale().drivers() == 0) {
            Own own = own(config, target, dataset, seed, kept, context);
            return Optional.of(new LoadSource(
                    config,
                    Optional.of(own),
                    Optional.empty(),
                    Optional.of(new LoadDriver(own.endpoints, own.mix, config.load(), seed, Share.WHOLE))));
        }
        JobCoordinator coordinator = new JobCoordinator(
                config,
                context.store(),
                database,
                resumed == null ? new SecureRandom().nextLong() >>> 16 : noted(resumed, "job"),
                seed,
                context.onStop() == SoakRun.OnStop.LEAVE_TO_RESUME);
        try {
            if (resumed == null) {
                coordinator.callForLoading();
            }
            return Optional.of(new LoadSource(
                    config,
                    Optional.of(own(config, target, dataset, seed, kept, context)),
                    Optional.of(coordinator),
                    Optional.empty()));
        } catch (RuntimeException | InterruptedException e) {
            coordinator.close();
            throw e;
        }
    }

    /** Takes the data of a run that is resumed. */
    private static Own own(
            Config config,
            Target target,
            Dataset dataset,
            long seed,
            Optional<Dataset.Ready> kept,
            SoakRun.Context context)
            throws InterruptedException {
        Dataset.Ready data =
                kept.isPresent() ? kept.get() : LoadingGuard.prepare(config, dataset, seed, context.progress());
        Workload workload = dataset.workload();
        if (!data.loadedNow()) {
            LOG.info(
                    "Using the data that is already loaded: {}.",
                    dataset.schema().size());
            if (kept.isEmpty()) {
                dataset.reset();
            }
        }
        Optional<Aged> aged = kept.isPresent()
                ? Optional.empty()
                : RunAgeing.forRun(config, target, dataset, data, context.progress());
        return new Own(
                dataset,
                data,
                seed,
                Endpoints.find(
                        config.scale(),
                        target.database(),
                        dataset.schema().distribution().routable()),
                workload.mix(data.seed(), config.load().clients()),
                dataset.use(),
                aged);
    }

    TickProvider tickProvider(RunClock timeline, boolean resumed, SoakRun.Context context, Consumer<EngineInput> sink) {
        if (coordinator.isEmpty()) {
            return new LocalTickProvider(config, ticks.orElseThrow(), timeline, context.stop(), sink);
        }
        coordinator.get().settle(own.orElseThrow().data.seed(), timeline::now);
        return new DistributedTickProvider(
                coordinator.get(), config.scale().shares(), resumed, timeline, context, sink);
    }

    /** The samplers that belong to it. */
    List<Sampler> samplers(boolean resumed) {
        List<Sampler> samplers = new ArrayList<>();
        ticks.filter(Sampler.class::isInstance).map(Sampler.class::cast).ifPresent(samplers::add);
        driver().ifPresent(driver -> {
            samplers.addAll(LedgerSampler.of(driver.ledger()));
            samplers.add(new DriverSampler(driver.wakeUpDelay()));
        });
        own.ifPresent(load -> {
            samplers.add(new PeriodicTask("in_use", load.inUse::renew));
            load.dataset
                    .workload()
                    .source()
                    .ifPresent(source -> samplers.add(new TwinSampler(
                            source, config.alerts().window(), load.data.loadedNow() && load.aged.isEmpty(), resumed)));
            Set<String> poolers = new HashSet<>();
            load.endpoints.writers().stream()
                    .filter(Endpoint::isShared)
                    .map(endpoint -> endpoint.database().address())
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

    List<StatementTimer> statements() {
        return own.filter(unused -> coordinator.isEmpty())
                .map(load -> load.mix.statements())
                .orElse(List.of());
    }

    boolean keepsLedger() {
        return own.filter(load -> load.mix.ledger().isKept()).isPresent();
    }

    /** Empty if the drivers keep it. */
    Optional<CommitLedger> ledger() {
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
    void keepLedger(BufferedRunWriter historyWriter, boolean atOnce) {
        driver().filter(unused -> --ticksUntilLedger < 0 || atOnce).ifPresent(driver -> {
            byte[] saved = driver.ledger().save();
            historyWriter.keep(LEDGER, saved);
            ticksUntilLedger = saved.length / LEDGER_BYTES_A_SECOND;
        });
    }

    Optional<Dataset> dataset() {
        return own.map(Own::dataset);
    }

    /** The schema whose tables are watched; an empty one stands for all. */
    String watchedSchema() {
        return own.filter(load -> load.dataset.isConfined()).isPresent()
                ? config.target().schema()
                : "";
    }

    String describe() {
        return own.map(load -> load.dataset.workload().describe() + ", "
                        + config.load().describe()
                        + Optional.ofNullable(config.load().rate())
                                .flatMap(config.capturedRate()::describe)
                                .map(times -> " (" + times + ")")
                                .orElse("")
                        + (config.schedule().setsRates() ? " and as scheduled" : "")
                        + (coordinator.isEmpty()
                                ? ""
                                : ", from " + Format.count(config.scale().drivers(), "driver"))
                        + load.endpoints.describe())
                .orElse("watching load from elsewhere");
    }

    /** Adds pgsoak's own part to what the server and the machines have said. */
    ObjectNode complete(ObjectNode manifest) {
        manifest.putObject("pgsoak")
                .put("version", LoadSource.class.getPackage().getImplementationVersion())
                .put("seed", own.map(Own::seed).orElse(null))
                .put("dataSeed", own.map(load -> load.data.seed()).orElse(null))
                .put("job", coordinator.map(JobCoordinator::job).orElse(null))
                .put("ledger", keepsLedger())
                .set("configuration", config.masked());
        own.flatMap(Own::aged)
                .ifPresent(aged -> manifest.withObjectProperty("pgsoak").set("aged", Json.tree(aged)));
        return manifest;
    }

    @Override
    public void close() {
        coordinator.ifPresent(JobCoordinator::close);
        own.ifPresent(load -> load.inUse.close());
    }

    private Optional<LoadDriver> driver() {
        return ticks.filter(LoadDriver.class::isInstance).map(LoadDriver.class::cast);
    }

    private static long noted(Run run, String name) {
        return Json.read(run.setup().manifest()).at("/pgsoak/" + name).asLong();
    }
}
