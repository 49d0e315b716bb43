package io.pgsoak.app.cli;

import io.pgsoak.app.Exit;
import io.pgsoak.app.ProgressReporter;
import io.pgsoak.config.Config;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Schema;
import io.pgsoak.model.Aged;
import io.pgsoak.run.LoadingGuard;
import io.pgsoak.run.RunAgeing;
import io.pgsoak.run.datadir.DataDir;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;

/** {@code pgsoak load}. */
@Command(
        name = "load",
        header = "Create the workload's data, without running it.",
        description =
                "Data of the same size that is already there is kept. With workload.age it is also aged. An interrupted load is done again. Data of another size, and tables that pgsoak did not create, are refused and left alone.",
        footer = {"%nExample:", "  pgsoak load --url postgres://me@db1/test --warehouses 100"})
final class LoadCommand extends DataCommand {
    /** The JSON of this command. */
    record Loaded(
            String schema,
            String workload,
            String size,
            boolean loadedNow,
            @Nullable Aged aged) {}

    @Override
    Result work(Config config, Dataset dataset) throws InterruptedException {
        Workloads.agePlan(config);
        Schema data = dataset.schema();
        ProgressReporter progress = new ProgressReporter();
        Dataset.Ready ready = LoadingGuard.prepare(config, dataset, Workloads.seed(config), progress);
        boolean now = ready.loadedNow();
        // Data that each run empties is aged by that run.
        Aged aged = data.reset() == null
                ? RunAgeing.ofData(config, dataset, ready, progress).orElse(null)
                : null;
        String schema = config.target().schema();
        return new Result(
                new Loaded(schema, data.type(), data.size(), now, aged),
                now
                        ? "Loaded " + data.size() + " into schema " + schema + ".\n"
                        : "Schema " + schema + " already holds " + data.size() + ".\n",
                Exit.DONE);
    }

    @Override
    Optional<Result> withoutServer(DataDir dataDir) {
        return Optional.empty();
    }
}
