package io.pgsoak.experiment.drill;

import io.pgsoak.config.Config;
import io.pgsoak.config.ScaleConfig;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.postgres.Database;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;

/**
 * What all the drills of one command share.
 *
 * @param configure the user's settings, with further keys laid over them
 * @param window the time scale of the alerts
 */
public record DrillSetup(Function<Map<String, String>, Config> configure, Duration window) {
    /** The data is the same for every seed, so that it is loaded once. */
    private static final long DATA_SEED = 1;

    /** The user's own settings. */
    public Config given() {
        return configure.apply(Map.of());
    }

    /** Where drills keep everything, apart from the user's runs and private server. */
    public Path directory() {
        return Path.of(given().dataDir()).toAbsolutePath().normalize().resolve("drills");
    }

    /** The length that every drill's soak is set to. It is stopped as soon as the score is known. */
    Duration duration() {
        return Duration.ofSeconds(DrillScorer.longest(window)
                .plus(window.multipliedBy(5))
                .plusMinutes(1)
                .toSeconds());
    }

    Config config(DrillLoad drillLoad, long seed, String schema) {
        Map<String, String> keys = new HashMap<>(drillLoad.keys(directory()));
        keys.put("workload.seed", Long.toString(seed));
        keys.put("workload.duration", duration().toSeconds() + "s");
        keys.put("alerts.window", window.toSeconds() + "s");
        keys.put("target.schema", schema);
        keys.put(ScaleConfig.DRIVERS, "0");
        return configure.apply(keys);
    }

    Dataset dataset(Database database, String schema) {
        return new Dataset(database, schema, Workloads.withData(config(DrillLoad.tpcc(null), DATA_SEED, schema)));
    }

    void load(Database database, String schema) throws InterruptedException {
        dataset(database, schema).prepare(DATA_SEED, (stage, done) -> {});
    }
}
