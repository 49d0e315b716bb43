package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.ServerVersion;
import io.pgsoak.postgres.Sql;
import io.pgsoak.postgres.server.Installation;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.postgres.server.ServerSupervisor;
import io.pgsoak.postgres.server.ServerTuning;
import io.pgsoak.report.Json;
import io.pgsoak.run.control.StopSignal;
import io.pgsoak.run.datadir.DataDir;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** The server under test, known to answer. Closing it stops the private server, if it is that one. */
public final class Target implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Target.class);

    private final Database database;
    private final ServerVersion version;
    private final @Nullable PrivateServer server;
    private final boolean shortIntervals;
    private @Nullable ServerSupervisor supervisor;

    private Target(ConnectionString address, @Nullable PrivateServer server, boolean shortIntervals) {
        this.database = new Database(address);
        this.server = server;
        this.shortIntervals = shortIntervals;
        this.version = database.checkServer();
    }

    /** A server that somebody else runs. */
    public static Target at(ConnectionString address) {
        return new Target(address, null, false);
    }

    /**
     * The configured server. For the private one, the caller must have claimed the data directory.
     *
     * @param forRun whether load will be run, so that the private server is to be tuned for its length
     */
    public static Target open(Config config, DataDir dataDir, boolean forRun) throws InterruptedException {
        return open(config, dataDir, forRun, LOG);
    }

    /** One of many that live for seconds, and are not worth a word each. */
    static Target openQuietly(Config config, DataDir dataDir) throws InterruptedException {
        return open(config, dataDir, false, NOPLogger.NOP_LOGGER);
    }

    private static Target open(Config config, DataDir dataDir, boolean forRun, Logger log) throws InterruptedException {
        ConnectionString url = config.target().url();
        if (url != null) {
            return at(url);
        }
        int clients = config.load().clients();
        ServerTuning tuning = new ServerTuning(
                forRun && ServerTuning.isShort(config.load().duration()),
                clients
                        + Workloads.of(config)
                                .map(workload -> Workloads.moreConnections(config, workload))
                                .orElse(0),
                Workloads.serverSettings(config),
                config.target().memoryBytes());
        PrivateServer server = PrivateServer.start(
                dataDir.privateServer(),
                Installation.binDirOf(config.target().programs(), dataDir.privateServer()),
                tuning);
        try {
            Target target =
                    new Target(server.address(), server, !tuning.shortened().isEmpty());
            log.info("The private PostgreSQL {} is up. To connect: {}", target.version.text(), server.psqlCommand());
            config.target().extensions().forEach(target::install);
            log.info("Its log is in {}.", server.logDirectory());
            server.memoryLimit().ifPresent(limit -> log.info("Its memory is limited to {}.", limit.describe()));
            if (target.shortIntervals) {
                log.info(
                        "So that a short run sees vacuums and checkpoints, it has {}.",
                        tuning.shortened().entrySet().stream()
                                .map(setting -> setting.getKey() + " = " + setting.getValue())
                                .collect(Collectors.joining(" and ")));
            }
            return target;
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    private void install(String extension) {
        try (Connection connection = database.connect("set-up")) {
            Workload.Work.of("CREATE EXTENSION IF NOT EXISTS " + Sql.identifier(extension) + " CASCADE")
                    .run(connection);
        } catch (SQLException e) {
            throw Failures.explain("Cannot create the extension " + Format.quote(extension), e);
        }
    }

    /** Empty if somebody else runs it. */
    Optional<PrivateServer> privateServer() {
        return Optional.ofNullable(server);
    }

    String version() {
        return version.text();
    }

    public Database database() {
        return database;
    }

    /**
     * Does work. If it fails because the private server has, the error says that, and not that a connection was
     * refused.
     */
    public <T> T explaining(StopSignal.Interruptible<T> work) throws InterruptedException {
        try {
            return work.call();
        } catch (SoakException e) {
            throw server == null ? e : server.trouble().orElse(e);
        }
    }

    /** To be called after the user's set-up, which may create the extension itself. */
    void trackStatements() {
        if (server != null) {
            server.trackStatements();
        }
    }

    /** Has a private server restarted whenever it dies, until this is closed. */
    void keep(Consumer<String> restarted) {
        supervisor = server == null ? null : new ServerSupervisor(server, restarted);
    }

    Run.Setup setup(Config config, String workload, ObjectNode manifest) {
        privateServer()
                .flatMap(PrivateServer::memoryLimit)
                .ifPresent(limit -> manifest.withObjectProperty("pgsoak").set("memory", Json.tree(limit)));
        return new Run.Setup(
                server == null ? database.place() : "private server",
                version.text(),
                workload,
                config.load().duration(),
                shortIntervals,
                config.masked().toString(),
                manifest.toString());
    }

    @Override
    public void close() {
        if (supervisor != null) {
            supervisor.close();
        }
        if (server != null) {
            server.close();
        }
    }
}
