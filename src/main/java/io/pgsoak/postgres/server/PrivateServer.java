package io.pgsoak.postgres.server;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.config.TargetConfig;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.MemoryLimit;
import io.pgsoak.model.SoakException;
import io.pgsoak.os.MemoryCgroup;
import io.pgsoak.os.OsUser;
import io.pgsoak.os.PrivateFiles;
import io.pgsoak.os.Program;
import io.pgsoak.os.Signals;
import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.Sql;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A real PostgreSQL that lives in the data directory, listens on loopback, and stops when this is closed. */
public final class PrivateServer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(PrivateServer.class);

    static final String STATEMENTS = "pg_stat_statements";

    /** Whether it runs, and if not, how it ended. */
    enum State {
        RUNNING,
        STOPPED,
        CRASHED
    }

    private final ClusterFiles cluster;
    private final Installation installation;
    private final OsUser account;
    private int port;
    private Optional<ServerMemory> memory = Optional.empty();

    private PrivateServer(ClusterFiles cluster, Installation installation, OsUser account) {
        this.cluster = cluster;
        this.installation = installation;
        this.account = account;
    }

    /**
     * Creates the server if need be, and starts it or adopts one that was left running. The caller must own the
     * directory.
     */
    public static PrivateServer start(Path directory, @Nullable String binDir, ServerTuning tuning)
            throws InterruptedException {
        try {
            ClusterFiles wanted = new ClusterFiles(directory.toAbsolutePath());
            OsUser account = OsUser.forCluster(wanted.data());
            Installation installation = Installation.choose(binDir, wanted.major(), account);
            ClusterFiles cluster = new ClusterFiles(ServerDirectories.home(wanted.home(), account));
            if (cluster.major() == null) {
                LOG.info(
                        "Creating a private PostgreSQL {} with the programs in {}.",
                        installation.major(),
                        installation.binDir());
                cluster.create(installation, account);
            }
            PrivateServer server = new PrivateServer(cluster, installation, account);
            try {
                server.startOrAdopt(tuning);
            } catch (IOException | InterruptedException | RuntimeException e) {
                server.close();
                throw e;
            }
            return server;
        } catch (IOException e) {
            throw unusable(directory, e);
        }
    }

    /** Finds the programs that a server in a directory would have, and has them read its settings. It starts nothing. */
    public static void check(Path directory, TargetConfig target) throws InterruptedException {
        try {
            ClusterFiles cluster = new ClusterFiles(directory);
            OsUser account = OsUser.forCluster(cluster.data());
            Installation installation =
                    Installation.choose(Installation.binDirOf(target.programs(), directory), cluster.major(), account);
            Path scratch = Files.createTempDirectory("pgsoak");
            try {
                account.own(PrivateFiles.write(
                        scratch.resolve("postgresql.conf"),
                        new ServerTuning(false, 0, target.settings()).render(5432, installation, null)));
                account.own(scratch);
                requireGoodSettings(installation, account, scratch);
            } finally {
                MoreFiles.deleteRecursively(scratch, RecursiveDeleteOption.ALLOW_INSECURE);
            }
        } catch (IOException e) {
            throw unusable(directory, e);
        }
    }

    public static boolean exists(Path directory) {
        return !Files.notExists(new ClusterFiles(directory).data());
    }

    /** The address of a server that another pgsoak is running, for a command that only reads. */
    public static Optional<ConnectionString> running(Path directory) {
        try {
            ClusterFiles cluster = new ClusterFiles(directory);
            OptionalInt port = cluster.runningPort();
            return port.isEmpty() ? Optional.empty() : Optional.of(cluster.address(port.getAsInt()));
        } catch (IOException e) {
            throw unusable(directory, e);
        }
    }

    public ConnectionString address() {
        try {
            return cluster.address(port);
        } catch (IOException e) {
            throw unusable(cluster.home(), e);
        }
    }

    /** Creates the extension {@code pg_stat_statements}, if the server has loaded it. */
    public void trackStatements() {
        new Database(address())
                .ask(
                        "set-up",
                        "Cannot create the extension " + STATEMENTS,
                        handle -> Sql.isTrue(
                                        handle,
                                        "SELECT EXISTS (SELECT FROM pg_settings WHERE name = 'pg_stat_statements.max')")
                                ? handle.execute("CREATE EXTENSION IF NOT EXISTS " + STATEMENTS + " SCHEMA public")
                                : 0);
    }

    /** The address as a URL. It holds the password. */
    public String url() {
        return "postgres://" + ClusterFiles.USER + ":" + address().password() + "@127.0.0.1:" + port + "/"
                + ClusterFiles.DATABASE;
    }

    /** Makes a {@linkplain ServerFiles#copy copy} of this server its standby, and returns the settings to start that with. */
    public Map<String, String> leading(Path copy, Map<String, String> settings) {
        try {
            account.own(PrivateFiles.write(new ClusterFiles(copy).data().resolve("standby.signal"), ""));
        } catch (IOException e) {
            throw unusable(copy, e);
        }
        Map<String, String> following = new HashMap<>(settings);
        following.put("primary_conninfo", url() + "?application_name=follower");
        return following;
    }

    public ProcessHandle postmaster() {
        try {
            return cluster.postmaster().orElseThrow(control()::stopped);
        } catch (IOException e) {
            throw unusable(cluster.home(), e);
        }
    }

    /** Stops every process of the server until it is thawed, as pausing a virtual machine would. */
    public void freeze() throws InterruptedException {
        Signals.sendToServer("STOP", postmaster());
    }

    public void thaw() throws InterruptedException {
        Signals.sendToServer("CONT", postmaster());
    }

    public Installation installation() {
        return installation;
    }

    public Path dataDirectory() {
        return cluster.data();
    }

    public Path logDirectory() {
        return cluster.logDirectory();
    }

    /** What is wrong with the server itself, if its disk is full or it has died. */
    public Optional<SoakException> trouble() {
        return control().trouble();
    }

    PgCtl control() {
        return new PgCtl(
                cluster,
                installation,
                account,
                memory.flatMap(ServerMemory::cgroup).map(MemoryCgroup::launcher).orElse(List.of()));
    }

    public Optional<MemoryLimit> memoryLimit() {
        return memory.map(ServerMemory::limit);
    }

    /** Stops the server, has it skip so many ids, and starts it again. */
    public void skipIds(long transactionIds, long multixactIds) throws InterruptedException {
        try {
            control().stop();
            new IdReset(cluster, installation, account).skip(transactionIds, multixactIds);
            control().start();
        } catch (IOException e) {
            throw unusable(cluster.home(), e);
        }
    }

    /** A shell command that connects. The password stays in its file. */
    public String psqlCommand() {
        Path own = installation.binDir().resolve("psql");
        String psql = Program.onPath("psql").isEmpty() && Files.exists(own) ? Format.shellWord(own.toString()) : "psql";
        return "PGPASSFILE=" + Format.shellWord(cluster.passwordFile().toString()) + " " + psql + " -h 127.0.0.1 -p "
                + port + " -U " + ClusterFiles.USER + " " + ClusterFiles.DATABASE;
    }

    @Override
    public void close() {
        boolean interrupted = Thread.interrupted();
        try {
            Optional<MemoryCgroup> cgroup = leftCgroup().or(() -> memory.flatMap(ServerMemory::cgroup));
            if (cluster.runningPort().isPresent() && !control().stop()) {
                LOG.warn(
                        "The private server in {} does not stop. The next pgsoak there will adopt it.", cluster.data());
            } else {
                cgroup.ifPresent(MemoryCgroup::close);
            }
        } catch (IOException e) {
            LOG.warn("Cannot stop the private server: {}", e.toString());
        } catch (InterruptedException e) {
            interrupted = true;
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** The cgroup that the running server has to itself, which an earlier pgsoak may have made. */
    private Optional<MemoryCgroup> leftCgroup() throws IOException {
        return cluster.postmaster()
                .flatMap(postmaster -> MemoryCgroup.holding(postmaster.pid(), ServerMemory.cgroupName(cluster)));
    }

    private void startOrAdopt(ServerTuning tuning) throws IOException, InterruptedException {
        OptionalInt running = cluster.runningPort();
        if (running.isPresent()) {
            port = running.getAsInt();
            if (tuning.memoryBytes() == null
                    && Files.readString(cluster.settingsFile()).equals(tuning.render(port, installation, null))
                    && isReady()) {
                LOG.info("Adopting the private server that an earlier pgsoak left running.");
                return;
            }
            LOG.info(
                    "Adopting the private server that an earlier pgsoak left running, and restarting it with this command's settings.");
            close();
        }
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            port = free.getLocalPort();
        }
        Long memoryBytes = tuning.memoryBytes();
        if (memoryBytes != null) {
            memory = Optional.of(ServerMemory.of(memoryBytes, cluster, installation));
        }
        account.own(PrivateFiles.write(
                cluster.settingsFile(),
                tuning.render(port, installation, memoryLimit().orElse(null))));
        requireGoodSettings(installation, account, cluster.data());
        if (memory.isPresent()) {
            memory.get().prepare(cluster, installation, account);
        }
        control().start();
        port = cluster.runningPort().orElse(port);
    }

    private static void requireGoodSettings(Installation installation, OsUser account, Path configuration)
            throws InterruptedException {
        Program.Result check = account.run(
                PgCtl.START, installation.program("postgres"), "-D", configuration.toString(), "-C", "port");
        if (!check.succeeded() && check.output().contains("contains errors")) {
            throw SoakException.badInput(
                    "PostgreSQL refuses a setting: "
                            + Program.summaryText(check.output()).replaceFirst(" in file .*", "") + ".",
                    "Correct it in target.managed.settings.");
        }
    }

    State state() throws IOException {
        return cluster.postmaster().isPresent()
                ? State.RUNNING
                : cluster.hasStaleLock() ? State.CRASHED : State.STOPPED;
    }

    /** A server that is shutting down or recovering is of no use as it is. */
    private boolean isReady() throws IOException {
        return Files.readString(cluster.data().resolve("postmaster.pid"))
                .strip()
                .endsWith("ready");
    }

    static SoakException unusable(Path directory, IOException error) {
        return SoakException.unable(
                "Cannot use the private server in " + directory + ": " + Format.oneLine(error.toString()),
                "Check its owner and the free space, or use another --data-dir.");
    }
}
