package io.pgsoak.run.fault;

import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.postgres.server.ServerTuning;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A throw-away copy of a stopped server, and its standby if a fault asks for one. Closing it removes both. */
public final class ThrowawayServer implements AutoCloseable {
    private final Path template;
    private final Path directory;
    private final Map<String, String> settings;
    private final PrivateServer server;

    /** Copies the template into a directory that does not exist yet, and starts it. */
    public ThrowawayServer(Path template, Path directory, @Nullable String binDir, Map<String, String> settings)
            throws InterruptedException {
        this.template = template;
        this.directory = directory;
        this.settings = Map.copyOf(settings);
        try {
            ServerFiles.copy(template, directory);
            if (!"off".equals(settings.get("fsync"))) {
                ServerFiles.flush(directory);
            }
            server = PrivateServer.start(directory, binDir, new ServerTuning(true, 0, settings));
        } catch (InterruptedException | RuntimeException e) {
            ServerFiles.remove(directory);
            throw e;
        }
    }

    public PrivateServer server() {
        return server;
    }

    /** Starts the standby, and waits until it streams. It is a second copy, so it must start before the first checkpoint. */
    PrivateServer standby(Map<String, String> further) throws InterruptedException {
        Map<String, String> all = new HashMap<>(settings);
        all.put("wal_receiver_status_interval", "1s");
        all.putAll(further);
        ServerFiles.copy(template, standbyDirectory());
        PrivateServer standby = PrivateServer.start(
                standbyDirectory(),
                server.installation().binDir().toString(),
                new ServerTuning(true, 0, server.leading(standbyDirectory(), all)));
        try (FaultSession session = new FaultSession(new Database(server.address()))) {
            session.await("the standby streams", "SELECT FROM pg_stat_replication WHERE state = 'streaming'");
        }
        return standby;
    }

    @Override
    public void close() {
        try {
            ServerFiles.remove(standbyDirectory());
            ServerFiles.remove(directory);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private Path standbyDirectory() {
        return directory.resolveSibling(directory.getFileName() + "-standby");
    }
}
