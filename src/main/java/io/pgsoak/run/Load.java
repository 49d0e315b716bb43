package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.load.LoadDriver;
import io.pgsoak.load.TickSource;
import io.pgsoak.pg.Database;
import io.pgsoak.sample.activity.ForeignLoad;
import io.pgsoak.workload.Dataset;
import io.pgsoak.workload.Workload;
import java.util.Optional;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What loads the server in a run: a workload on its data, or someone else, whom pgsoak only watches. */
final class Load implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Load.class);

    /** A workload whose data is ready, and marked as in use. */
    private record Own(Workload workload, Dataset dataset, long dataSeed, long seed, Handle inUse) {}

    private final Config config;
    private final TickSource ticks;
    private final Optional<Own> own;

    private Load(Config config, TickSource ticks, Optional<Own> own) {
        this.config = config;
        this.ticks = ticks;
        this.own = own;
    }

    /** Loads the data if there is a workload and it is absent. Watching creates nothing. */
    static Load prepare(Config config, Database database, Dataset.Progress progress) throws InterruptedException {
        Workload workload = Workloads.of(config).orElse(null);
        if (workload == null) {
            return new Load(config, new ForeignLoad(), Optional.empty());
        }
        long seed = Workloads.seed(config);
        Dataset dataset = new Dataset(database, config.target().schema(), workload);
        Dataset.Ready data = dataset.prepare(seed, progress);
        if (!data.loadedNow()) {
            LOG.info("Using the data that is already loaded: {}.", workload.size());
        }
        LoadDriver driver =
                new LoadDriver(database, workload.mix(data.seed(), config.load().clients()), config.load(), seed);
        return new Load(config, driver, Optional.of(new Own(workload, dataset, data.seed(), seed, dataset.use())));
    }

    TickSource ticks() {
        return ticks;
    }

    Optional<Dataset> dataset() {
        return own.map(Own::dataset);
    }

    /** The schema whose tables are watched; an empty one stands for all. */
    String watchedSchema() {
        return own.isPresent() ? config.target().schema() : "";
    }

    String describe() {
        return own.map(load -> load.workload.describe() + ", " + config.load().describe())
                .orElse("watching load from elsewhere");
    }

    /** Adds pgsoak's own part to what the server and the machines have said. */
    ObjectNode complete(ObjectNode manifest) {
        manifest.putObject("pgsoak")
                .put("version", Load.class.getPackage().getImplementationVersion())
                .put("seed", own.map(Own::seed).orElse(null))
                .put("dataSeed", own.map(Own::dataSeed).orElse(null))
                .set("configuration", config.masked());
        return manifest;
    }

    @Override
    public void close() {
        own.ifPresent(load -> load.inUse.close());
    }
}
