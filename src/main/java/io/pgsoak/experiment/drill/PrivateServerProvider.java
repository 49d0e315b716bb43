package io.pgsoak.experiment.drill;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.TargetConfig;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.FileErrors;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.Installation;
import io.pgsoak.postgres.server.PgbenchProcess;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.postgres.server.ServerTuning;
import io.pgsoak.run.fault.DrillScript;
import io.pgsoak.run.fault.FaultTarget;
import io.pgsoak.run.fault.ThrowawayServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Gives each drill a server of its own: a copy of one that was loaded once. */
final class PrivateServerProvider implements ServerProvider {
    /** Small enough for several to run side by side, and quick to vacuum. */
    private static final Map<String, String> LIGHT = Map.of("shared_buffers", "64MB", "autovacuum_naptime", "2s");

    /** So that there is little WAL to copy. */
    private static final Map<String, String> FOR_LOADING =
            Map.of("fsync", "off", "max_wal_size", "32MB", "min_wal_size", "32MB");

    private final DrillSetup setup;
    private final TargetConfig target;
    private final Path servers;
    private final AtomicInteger opened = new AtomicInteger();
    private @Nullable String binDir;

    PrivateServerProvider(DrillSetup setup) {
        this.setup = setup;
        this.target = setup.given().target();
        this.servers = CleanupLog.servers(setup.directory());
    }

    @Override
    public String prepare(List<DrillLoad> loads) throws InterruptedException {
        CleanupLog.createDirectory(servers);
        Installation installation = Installation.forNewServer(
                servers.resolve("new"), Installation.binDirOf(target.programs(), servers.resolve("new")));
        binDir = installation.binDir().toString();
        if (loads.stream().anyMatch(load -> load.source() == DrillLoad.Source.PGBENCH)) {
            PgbenchProcess.in(installation);
        }
        String version = "";
        Set<String> templates = new HashSet<>();
        for (DrillLoad load : loads) {
            if (load.script() != null) {
                writeScript(load, load.script());
            }
            if (!templates.add(load.template())) {
                continue;
            }
            Map<String, String> settings = new HashMap<>(target.settings());
            settings.putAll(FOR_LOADING);
            try (PrivateServer server =
                    PrivateServer.start(template(load), binDir, new ServerTuning(false, 0, settings))) {
                Database database = new Database(server.address());
                version = database.checkServer().text();
                server.trackStatements();
                if (load.script() == null && load.source() == DrillLoad.Source.PGBENCH) {
                    PgbenchProcess.initialize(server);
                } else if (load.script() == null) {
                    setup.load(database, target.schema());
                }
            }
            ServerFiles.flush(template(load));
        }
        return version;
    }

    @Override
    public DrillServer open(DrillLoad drillLoad, long seed, Map<String, String> needed) throws InterruptedException {
        Map<String, String> settings = new HashMap<>(LIGHT);
        // Otherwise the files that one drill copies and writes would stall the commits of those beside it.
        settings.put("fsync", drillLoad.isFlatOut() ? "on" : "off");
        settings.putAll(target.settings());
        settings.putAll(needed);
        ThrowawayServer sandbox = new ThrowawayServer(
                template(drillLoad), servers.resolve(Integer.toString(opened.incrementAndGet())), binDir, settings);
        try {
            PrivateServer server = sandbox.server();
            boolean watched = drillLoad.source() == DrillLoad.Source.PGBENCH;
            FaultTarget faultTarget = new FaultTarget(
                    new Database(server.address()),
                    watched ? "public" : target.schema(),
                    drillLoad.busiestTable(),
                    sandbox);
            DrillScript script = drillLoad.script();
            if (script != null) {
                script.setUp(faultTarget);
            }
            return new DrillServer(
                    pointedAt(server, setup.config(drillLoad, seed, target.schema())),
                    faultTarget,
                    watched
                            ? PgbenchProcess.start(
                                    server,
                                    script == null ? null : drillLoad.scriptIn(setup.directory()),
                                    drillLoad.clients(),
                                    drillLoad.rate(),
                                    seed,
                                    setup.duration())
                            : null,
                    sandbox::close);
        } catch (RuntimeException e) {
            sandbox.close();
            throw e;
        }
    }

    @Override
    public void close() {
        try {
            CleanupLog.removeServers(setup.directory());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void writeScript(DrillLoad load, DrillScript script) {
        Path file = load.scriptIn(setup.directory());
        try {
            Files.writeString(file, script.load());
        } catch (IOException e) {
            throw SoakException.unable(
                    "Cannot write " + file + ": " + FileErrors.reason(e) + ".", "Check the free space.");
        }
    }

    private Path template(DrillLoad load) {
        return servers.resolve(load.template());
    }

    /** The soak reaches the server by its address, since it must outlast the soak and is not the soak's to stop. */
    private static Config pointedAt(PrivateServer server, Config config) {
        ObjectNode tree = config.masked();
        tree.withObjectProperty("target")
                .put("url", server.url())
                .withObjectProperty("managed")
                .putObject("settings");
        return new Config(tree, Map.of());
    }
}
