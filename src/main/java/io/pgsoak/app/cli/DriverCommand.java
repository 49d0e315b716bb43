package io.pgsoak.app.cli;

import io.pgsoak.app.DropwizardConfig;
import io.pgsoak.app.Exit;
import io.pgsoak.config.Config;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.os.Systemd;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import io.pgsoak.run.drivers.DriverAgent;
import io.pgsoak.store.Store;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code pgsoak driver}. */
@Command(
        name = "driver",
        header = "Join runs as one of several load drivers.",
        description =
                "Takes shares of the load of whichever run with 'drivers' is going on in store.url, and waits for the next one afterwards. The workload is the daemon's; only the addresses and logins are its own. SIGTERM or Ctrl-C hands its shares to the others.",
        footer = {"%nExample:", "  pgsoak driver --url postgres://me@db1/test --set store.url=postgres://me@db2/history"
        })
final class DriverCommand extends SoakCommand {
    private static final Logger LOG = LoggerFactory.getLogger(DriverCommand.class);
    private static final Duration RETRY = Duration.ofSeconds(1);

    @Option(
            names = "--health-file",
            paramLabel = "FILE",
            order = 10,
            description = "Write what it is doing to this file twice a second, for a liveness probe.")
    private @Nullable Path healthFile;

    private final Systemd systemd = new Systemd(System.getenv());

    @Override
    protected int execute(Config config) throws InterruptedException {
        if (config.store().url() == null) {
            throw SoakException.badInput(
                    "A driver needs store.url.", "Give it the daemon's file, or --set store.url=URL.");
        }
        StopSignal stop = Exit.onSignal();
        new DropwizardConfig(config).startLogging();
        DataDir dataDir = new DataDir(config.dataDir());
        showLife("Starting");
        systemd.ready();
        awaitStore(config, dataDir, stop).ifPresent(store -> {
            String name = ManagementFactory.getRuntimeMXBean().getName().replaceFirst("(.*)@(.*)", "$2:$1");
            LOG.info("This is the driver {}. It takes its commands from {}.", name, store.place());
            new DriverAgent(
                            new DriverAgent.Dependencies(
                                    name, config, () -> target(config, dataDir), Workloads::withData),
                            store)
                    .serve(stop::isRequested, this::showLife);
        });
        systemd.stopping();
        return Exit.DONE;
    }

    /** The daemon creates it. Empty if this process is stopped first. */
    private Optional<Store> awaitStore(Config config, DataDir dataDir, StopSignal stop) throws InterruptedException {
        for (String said = ""; !stop.isRequested(); Thread.sleep(RETRY.toMillis())) {
            String why = "There is no history in " + Store.place(config.store(), dataDir) + " yet.";
            try {
                Optional<Store> store = Store.openIfPresent(config.store(), dataDir.history());
                if (store.isPresent()) {
                    return store;
                }
            } catch (SoakException e) {
                if (e.kind() != SoakException.Kind.NOT_NOW) {
                    throw e;
                }
                why = e.problem();
            }
            if (!why.equals(said)) {
                LOG.info("{} This driver waits for it.", why);
            }
            said = why;
            showLife("Waiting for the store");
        }
        return Optional.empty();
    }

    private static Database target(Config config, DataDir dataDir) {
        return new Database(Optional.ofNullable(config.target().url())
                .or(() -> PrivateServer.exists(dataDir.privateServer())
                        ? PrivateServer.running(dataDir.privateServer())
                        : Optional.empty())
                .orElseThrow(() -> SoakException.notNow(
                        "This driver has no --url, and no private server runs in " + dataDir + ".",
                        "Give it the daemon's --url or --data-dir.")));
    }

    private void showLife(String doing) {
        systemd.feedWatchdog();
        systemd.status(doing);
        try {
            if (healthFile != null) {
                Files.writeString(healthFile, doing + "\n");
            }
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot write " + healthFile + ": " + FileErrors.reason(e) + ".",
                    "Give --health-file another path.");
        }
    }
}
