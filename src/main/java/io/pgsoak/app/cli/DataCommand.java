package io.pgsoak.app.cli;

import io.pgsoak.app.DropwizardConfig;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Dataset;
import io.pgsoak.load.Workloads;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.run.Target;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import java.util.Optional;

/** A command that works on the workload's data. It starts the private server for as long as it takes. */
abstract class DataCommand extends SoakCommand {
    /** What a command has to show, and its exit status. */
    record Result(Object json, String text, int status) {}

    abstract Result work(Config config, Dataset dataset) throws InterruptedException;

    /** The answer where there is no private server yet; empty to create one. */
    abstract Optional<Result> withoutServer(DataDir dataDir);

    /** Whether it may use a private server that another pgsoak is running. */
    boolean onlyReads() {
        return false;
    }

    @Override
    protected final int execute(Config config) {
        Workloads.withData(config);
        StopSignal stop = Exit.onSignal();
        new DropwizardConfig(config).startLogging();
        Result result = stop.unlessRequested(() -> reach(config));
        print(result.json, result::text);
        return result.status;
    }

    private Result reach(Config config) throws InterruptedException {
        DataDir dataDir = new DataDir(config.dataDir());
        Optional<ConnectionString> elsewhere =
                Optional.ofNullable(config.target().url());
        if (elsewhere.isEmpty() && onlyReads() && dataDir.owner().isPresent()) {
            elsewhere = PrivateServer.running(dataDir.privateServer());
        }
        if (elsewhere.isPresent()) {
            return on(Target.at(elsewhere.get()), config);
        }
        Optional<Result> early =
                PrivateServer.exists(dataDir.privateServer()) ? Optional.empty() : withoutServer(dataDir);
        if (early.isPresent()) {
            return early.get();
        }
        try (DataDir.Claim claim = dataDir.claim()) {
            return on(Target.open(config, dataDir, false), config);
        }
    }

    private Result on(Target target, Config config) throws InterruptedException {
        try (target) {
            return target.explaining(() ->
                    work(config, new Dataset(target.database(), config.target().schema(), Workloads.withData(config))));
        }
    }
}
