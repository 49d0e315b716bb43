package io.pgsoak.testing;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.postgres.server.Downloads;
import io.pgsoak.postgres.server.PrivateServer;
import io.pgsoak.postgres.server.ServerFiles;
import io.pgsoak.postgres.server.ServerTuning;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** A real PostgreSQL for tests, got the way pgsoak gets its private one. */
public final class TestServer implements AutoCloseable {
    /** The directory of every test server's Unix socket. */
    public static final String SOCKETS = "/tmp";

    /** Where a build keeps the clusters that servers are copied from. Without it each is made from nothing. */
    private static final String SEEDS = System.getProperty("seed.directory");

    private static TestServer shared;

    private final Path directory;
    private final String binDir;
    private final ServerTuning tuning;
    private PrivateServer server;
    private final AtomicInteger databases = new AtomicInteger();
    private int dropped;

    public TestServer(String binDir, Map<String, String> settings) throws IOException, InterruptedException {
        this(binDir == null ? newDirectoryFrom(Seed.EMPTY) : newDirectory(), binDir, settings);
    }

    private TestServer(Path directory, String binDir, Map<String, String> settings) throws InterruptedException {
        this.directory = directory;
        Map<String, String> all = new HashMap<>(Map.of(
                "fsync",
                "off",
                "shared_buffers",
                "256MB",
                "autovacuum_naptime",
                "1s",
                "unix_socket_directories",
                SOCKETS));
        all.putAll(settings);
        this.binDir = binDir;
        tuning = new ServerTuning(false, 10, all);
        server = PrivateServer.start(directory.resolve("postgres"), binDir, tuning);
    }

    /** A server for tests that call {@link #loadedDatabase}. Under Maven the data is loaded once, for all its forks. */
    public static TestServer withData() throws IOException, InterruptedException {
        return new TestServer(newDirectoryFrom(Seed.LOADED), null, Map.of());
    }

    /** Those that the tests of all versions run on. */
    public static List<String> versions() {
        return Splitter.on(',').splitToList(System.getProperty("postgres.versions", "usual"));
    }

    /** Null for the usual one. */
    public static String binDirOf(String version) throws IOException, InterruptedException {
        return version.equals("usual")
                ? null
                : Downloads.fromCondaForge(Integer.parseInt(version))
                        .orElseThrow(() -> new AssertionError("Version " + version + " needs micromamba"))
                        .toString();
    }

    private enum Seed {
        EMPTY,
        LOADED
    }

    /** Copying a cluster takes a fraction of the CPU of {@code initdb}. */
    private static Path newDirectoryFrom(Seed seed) throws IOException, InterruptedException {
        Path directory = newDirectory();
        if (SEEDS != null) {
            copy(clusterOf(seed), directory.resolve("postgres"));
        }
        return directory;
    }

    private static synchronized Path clusterOf(Seed seed) throws IOException, InterruptedException {
        Path build = Path.of(SEEDS);
        Path cluster = build.resolve(seed.name());
        if (Files.exists(cluster)) {
            return cluster;
        }
        Path builds = Files.createDirectories(build.getParent());
        try (FileChannel lock = FileChannel.open(
                builds.resolveSibling("seeds.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            lock.lock();
            if (Files.notExists(build)) {
                MoreFiles.deleteDirectoryContents(builds, RecursiveDeleteOption.ALLOW_INSECURE);
                Files.createDirectory(build);
            }
            if (Files.notExists(cluster)) {
                Path unfinished = Files.createTempDirectory(build, "unfinished").resolve("postgres");
                // With so little room for WAL, the checkpoint at shutdown leaves little of it to be copied.
                try (TestServer first =
                        new TestServer(newDirectory(), null, Map.of("max_wal_size", "32MB", "min_wal_size", "32MB"))) {
                    first.database("postgres")
                            .execute("ALTER ROLE CURRENT_USER PASSWORD '"
                                    + Scram.verifier(first.server.address().password()) + "'");
                    if (seed == Seed.LOADED) {
                        first.loadTemplate();
                    }
                    first.server.close();
                    Path home = first.directory.resolve("postgres").toRealPath();
                    MoreFiles.deleteDirectoryContents(
                            first.server.logDirectory(), RecursiveDeleteOption.ALLOW_INSECURE);
                    copy(home, unfinished);
                }
                Files.move(unfinished, cluster);
            }
            return cluster;
        }
    }

    private static void copy(Path from, Path to) throws IOException, InterruptedException {
        checkState(
                new ProcessBuilder("cp", "-pR", from.toString(), to.toString())
                                .start()
                                .waitFor()
                        == 0,
                "cannot copy %s",
                from);
    }

    private static Path newDirectory() throws IOException {
        return Files.setPosixFilePermissions(
                Files.createTempDirectory("pgsoak-test"), PosixFilePermissions.fromString("rwxr-xr-x"));
    }

    /** Stops the server and starts it again, on the same port. */
    public void restart() throws InterruptedException {
        server.close();
        startAgain();
    }

    /** A streaming standby, made from a copy that is taken while this server is stopped. */
    public TestServer standby(Map<String, String> settings) throws IOException, InterruptedException {
        server.close();
        Path copy = newDirectory();
        ServerFiles.copy(directory.resolve("postgres"), copy.resolve("postgres"));
        startAgain();
        return new TestServer(copy, binDir, server.leading(copy.resolve("postgres"), settings));
    }

    private void startAgain() throws InterruptedException {
        Map<String, String> samePort = new HashMap<>(tuning.overrides());
        samePort.put("port", Integer.toString(database("postgres").port()));
        server = PrivateServer.start(directory.resolve("postgres"), binDir, new ServerTuning(false, 10, samePort));
    }

    /** One server for all tests that leave it as they found it. A class's databases are dropped when it is done. */
    public static synchronized TestServer shared() {
        if (shared == null) {
            try {
                shared = withData();
            } catch (IOException | InterruptedException e) {
                throw new IllegalStateException(e);
            }
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Autovacuum would go on visiting them every second, at the expense of the tests that follow. */
    static synchronized void dropSharedDatabases() {
        if (shared != null) {
            for (; shared.dropped < shared.databases.get(); shared.dropped++) {
                shared.database("postgres")
                        .execute("DROP DATABASE IF EXISTS test" + (shared.dropped + 1) + " WITH (FORCE)");
            }
        }
    }

    /** Deletes a data directory's private server, also where it is only linked from there. */
    public static void deleteServerIn(Path dataDir) throws IOException {
        Path home = dataDir.resolve("postgres");
        if (Files.exists(home)) {
            MoreFiles.deleteRecursively(home.toRealPath(), RecursiveDeleteOption.ALLOW_INSECURE);
        }
        Files.deleteIfExists(home);
    }

    public TestDatabase emptyDatabase() {
        return copyOf("template0");
    }

    /** A database with one freshly loaded warehouse in the schema {@code pgsoak}. */
    public synchronized TestDatabase loadedDatabase() throws InterruptedException {
        if (database("postgres").number("SELECT count(*) FROM pg_database WHERE datname = 'loaded'") == 0) {
            loadTemplate();
        }
        return copyOf("loaded");
    }

    private void loadTemplate() throws InterruptedException {
        database("postgres").execute("CREATE DATABASE loaded");
        database("loaded").dataset("workload.warehouses=1").prepare(1, (stage, done) -> {});
    }

    public TestDatabase database(String name) {
        ConnectionString admin = server.address();
        return new TestDatabase(
                new ConnectionString(admin.addresses(), name, admin.user(), admin.password(), Map.of()));
    }

    /** One of the programs that came with it. Not every build has them all. */
    public Path program(String name) {
        return server.installation().binDir().resolve(name);
    }

    public String log() throws IOException {
        StringBuilder text = new StringBuilder();
        try (Stream<Path> files = Files.list(server.dataDirectory().resolve("log"))) {
            for (Path file : files.toList()) {
                text.append(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return text.toString();
    }

    public ProcessHandle postmaster() {
        return server.postmaster();
    }

    public static ProcessHandle postmasterOf(Path data) throws IOException {
        return ProcessHandle.of(Long.parseLong(
                        Files.readAllLines(data.resolve("postmaster.pid")).get(0)))
                .orElseThrow();
    }

    public static ProcessHandle walWriterOf(ProcessHandle postmaster) throws IOException {
        for (ProcessHandle child : postmaster.children().toList()) {
            try {
                if (Files.readString(Path.of("/proc/" + child.pid() + "/cmdline"))
                        .contains("walwriter")) {
                    return child;
                }
            } catch (IOException e) {
                LoggerFactory.getLogger(TestServer.class).debug("A backend has just ended.", e);
            }
        }
        throw new IOException("There is no WAL writer");
    }

    /** Puts its WAL into a directory on another disk, behind a link. */
    public void moveWalInto(Path disk) throws IOException, InterruptedException {
        server.close();
        Path link = server.dataDirectory().resolve("pg_wal");
        copy(link, disk.resolve("pg_wal"));
        MoreFiles.deleteRecursively(link, RecursiveDeleteOption.ALLOW_INSECURE);
        Files.createSymbolicLink(link, disk.resolve("pg_wal"));
        startAgain();
    }

    /** Gives a directory to the server's user, and closes it to all others. */
    public Path own(Path path) throws IOException {
        Files.setOwner(Files.createDirectories(path), Files.getOwner(server.dataDirectory()));
        return Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
    }

    /** Stops every process of the server for a time, as a paused virtual machine would. */
    public void freeze(Duration time) throws InterruptedException {
        server.freeze();
        try {
            Thread.sleep(time.toMillis());
        } finally {
            server.thaw();
        }
    }

    @Override
    public void close() {
        server.close();
        try {
            deleteServerIn(directory);
            Files.delete(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public TestDatabase copyOf(String template) {
        String name = "test" + databases.incrementAndGet();
        database("postgres")
                .execute("CREATE DATABASE " + name + " TEMPLATE " + template
                        + (server.installation().major() >= 15 ? " STRATEGY FILE_COPY" : ""));
        return database(name);
    }
}
