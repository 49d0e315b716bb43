package io.pgsoak.run.drivers;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.driver.Endpoint;
import io.pgsoak.load.driver.Endpoints;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a driver needs for the shares of one job. */
record JobResources(Config config, Database target, Workload workload, Endpoints endpoints) {
    /** The job's load, with this driver's own addresses and logins. */
    static Config configure(Config own, JobSpec spec) {
        if (spec.settings().at("/workload/readsOnStandbys").asBoolean()
                && own.scale().standbys().isEmpty()
                && !own.scale().discoversStandbys()) {
            throw SoakException.unable(
                    "The run reads on standbys, and this driver's own settings have no target.standbys.",
                    "Give it the daemon's file.");
        }
        return own.resuming(spec.settings())
                .with(Map.of("target.schema", spec.settings().at("/target/schema")));
    }

    /** Refuses a target that does not hold the job's data. */
    static JobResources assemble(Config config, JobSpec spec, Database target, Workload workload)
            throws InterruptedException {
        Dataset dataset = new Dataset(target, config.target().schema(), workload);
        if (!dataset.isLoadedFrom(spec.dataSeed())) {
            throw SoakException.unable(
                    "The run's data is not in " + target.place() + ".",
                    "Give the driver a URL of the daemon's target, which is " + spec.target() + ".");
        }
        JsonNode theirs = spec.settings().at("/target/entryPoints");
        if (!theirs.isEmpty() && config.scale().entryPoints().isEmpty()) {
            throw SoakException.unable(
                    "The run's load goes through target.entryPoints, and this driver has none.",
                    "Give it the daemon's file.");
        }
        return new JobResources(
                config,
                target,
                dataset.workload(),
                Endpoints.find(
                        config.scale(), target, dataset.schema().distribution().routable()));
    }

    /** The servers on which its clients have sessions of their own. */
    List<Database> servers() {
        return Stream.concat(
                        Stream.of(target),
                        endpoints
                                .all()
                                .filter(one -> one.kind() != Endpoint.Kind.TARGET && !one.isShared())
                                .map(Endpoint::database))
                .toList();
    }
}
