package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.load.LoadDriver;
import io.pgsoak.load.TickSource;
import io.pgsoak.model.Run;
import io.pgsoak.pg.Database;
import io.pgsoak.render.Json;
import io.pgsoak.sample.Chore;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.activity.ForeignLoad;
import io.pgsoak.sample.activity.UnansweredSampler;
import io.pgsoak.sample.host.DriverSampler;
import io.pgsoak.sample.server.SliceSampler;
import io.pgsoak.store.Store;
import io.pgsoak.workload.Dataset;
import io.pgsoak.workload.InUse;
import io.pgsoak.workload.Workload;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What loads the server in a run: a workload on its data, or someone else, whom pgsoak only watches. */
final class Load implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Load.class);

    /** A workload whose data is ready, and marked as in use. */
    private record Own(
            Workload workload, Dataset dataset, Dataset.Ready data, long seed, LoadDriver driver, InUse inUse) {}

    private static final String LEDGER = "ledger";

    /** A larger ledger is not written every second. */
    private static final int LEDGER_BYTES_A_SECOND = 4096;

    private final Config config;
    private final TickSource ticks;
    private final Optional<Own> own;
    private int ticksUntilLedger;

    private Load(Config config, TickSource ticks, Optional<Own> own) {
        this.config = config;
        this.ticks = ticks;
        this.own = own;
    }

    /** Loads the data if there is a workload and it is absent. Watching creates nothing. */
    static Load prepare(Config config, Database database, boolean resuming, Dataset.Progress progress)
            throws InterruptedException {
        Workload workload = Workloads.of(config).orElse(null);
        if (workload == null) {
            return new Load(config, new ForeignLoad(), Optional.empty());
        }
        long seed = Workloads.seed(config);
        Dataset dataset = new Dataset(database, config.target().schema(), workload);
        Dataset.Ready data = dataset.prepare(seed, progress);
        if (!data.loadedNow()) {
            LOG.info("Using the data that is already loaded: {}.", workload.size());
            if (!resuming) {
                dataset.reset();
            }
        }
        LoadDriver driver =
                new LoadDriver(database, workload.mix(data.seed(), config.load().clients()), config.load(), seed);
        return new Load(config, driver, Optional.of(new Own(workload, dataset, data, seed, driver, dataset.use())));
    }

    TickSource ticks() {
        return ticks;
    }

    /** The samplers that belong to it. */
    List<Sampler> samplers() {
        List<Sampler> samplers = new ArrayList<>();
        if (ticks instanceof Sampler counting) {
            samplers.add(counting);
        }
        own.ifPresent(load -> {
            samplers.add(new UnansweredSampler(load.driver));
            samplers.add(new DriverSampler(load.driver.punctuality()));
            samplers.add(new Chore("in_use", load.inUse::renew));
            Duration every = config.sampling().sliceInterval();
            if (!every.isZero() && !load.workload.slice(0).isEmpty()) {
                samplers.add(
                        new SliceSampler(load.workload, every, Instant.now().getEpochSecond() / every.toSeconds()));
            }
        });
        return samplers;
    }

    /** Whether the data is what a run began with, and has not been dropped and loaded again since. */
    boolean hasDataOf(Run run) {
        long seed = Json.read(run.setup().manifest()).at("/pgsoak/dataSeed").asLong();
        return own.map(load -> !load.data.loadedNow() && load.data.seed() == seed)
                .orElse(true);
    }

    /** Takes up what the server had acknowledged before a run was resumed, so that a reboot of both hides no loss. */
    void restoreLedger(Store store, Run run) {
        own.ifPresent(load -> store.state(run.id(), LEDGER).ifPresent(load.driver.ledger()::restore));
    }

    /** To be called for each tick. */
    void keepLedger(Journal journal, boolean atOnce) {
        own.filter(unused -> --ticksUntilLedger < 0 || atOnce).ifPresent(load -> {
            byte[] saved = load.driver.ledger().save();
            journal.keep(LEDGER, saved);
            ticksUntilLedger = saved.length / LEDGER_BYTES_A_SECOND;
        });
    }

    Optional<LoadDriver> driver() {
        return own.map(Own::driver);
    }

    Optional<Dataset> dataset() {
        return own.map(Own::dataset);
    }

    /** The schema whose tables are watched; an empty one stands for all. */
    String watchedSchema() {
        return own.filter(load -> load.workload.keepsToItsSchema()).isPresent()
                ? config.target().schema()
                : "";
    }

    String describe() {
        return own.map(load -> load.workload.describe() + ", " + config.load().describe()
                        + (config.schedule().setsRates() ? " and as scheduled" : ""))
                .orElse("watching load from elsewhere");
    }

    /** Adds pgsoak's own part to what the server and the machines have said. */
    ObjectNode complete(ObjectNode manifest) {
        manifest.putObject("pgsoak")
                .put("version", Load.class.getPackage().getImplementationVersion())
                .put("seed", own.map(Own::seed).orElse(null))
                .put("dataSeed", own.map(load -> load.data.seed()).orElse(null))
                .put("ledger", own.filter(load -> load.driver.ledger().isKept()).isPresent())
                .set("configuration", config.masked());
        return manifest;
    }

    @Override
    public void close() {
        own.ifPresent(load -> load.inUse.close());
    }
}
