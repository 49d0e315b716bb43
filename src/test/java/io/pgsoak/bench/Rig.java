package io.pgsoak.bench;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.model.Format;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The server that all contenders share, and a directory for their files. */
public final class Rig implements AutoCloseable {
    /** Times are in seconds. */
    public record Shape(int rounds, int warmUp, int seconds, int warehouses, int clients) {}

    /** No checkpoint falls into a measurement, and no commit waits for the disk, which would hide the drivers. */
    private static final Map<String, String> SETTINGS = Map.of(
            "fsync", "on",
            "synchronous_commit", "off",
            "shared_buffers", "2GB",
            "max_wal_size", "16GB",
            "checkpoint_timeout", "1h",
            "autovacuum_naptime", "1min");

    private final String binDir;
    private final Shape shape;
    private final TestServer server;
    private final Path directory = Files.createTempDirectory("pgsoak-bench");
    private final Thread onSignal = new Thread(this::tearDown);
    private int jobs;
    private Job latest;

    Rig(String binDir, Shape shape) throws IOException, InterruptedException {
        this.shape = shape;
        this.binDir = binDir;
        Map<String, String> settings = new HashMap<>(SETTINGS);
        settings.put("max_connections", Integer.toString(Math.max(700, shape.clients + 100)));
        server = new TestServer(binDir, settings);
        Runtime.getRuntime().addShutdownHook(onSignal);
    }

    public Shape shape() {
        return shape;
    }

    public Path program(String name) {
        return server.program(name);
    }

    public Path write(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    public Path path(String name) {
        return directory.resolve(name);
    }

    /** Starts a program with libpq's variables set for a database, through its Unix socket. */
    public Job start(TestDatabase database, Path in, Map<String, String> environment, List<?> command)
            throws IOException {
        Map<String, String> all = new HashMap<>(database.database().clientEnvironment());
        all.putAll(Map.of("PGHOST", TestServer.SOCKETS, "TMP", directory.toString(), "LC_ALL", "C.UTF-8"));
        all.putAll(environment);
        latest = new Job(command, in, all, directory.resolve("job-" + ++jobs + ".log"));
        return latest;
    }

    public Job start(TestDatabase database, Object... command) throws IOException {
        return start(database, directory, Map.of(), List.of(command));
    }

    /** Starts a command of pgsoak with a history of its own. */
    public Job pgsoak(TestDatabase database, String command, Object... options) throws IOException {
        return start(
                database,
                Stream.concat(
                                Stream.of(
                                        System.getProperty("launcher"),
                                        command,
                                        "--url=postgres://",
                                        "--port=0",
                                        "--json",
                                        "--data-dir=" + path("var-" + jobs)),
                                Stream.of(options))
                        .toArray());
    }

    /** Another, with room for that many. */
    Rig forClients(int clients) throws IOException, InterruptedException {
        return new Rig(binDir, new Shape(shape.rounds, shape.warmUp, shape.seconds, shape.warehouses, clients));
    }

    Job latest() {
        return latest;
    }

    TestDatabase admin() {
        return server.database("postgres");
    }

    TestDatabase empty() {
        return server.emptyDatabase();
    }

    /** Returns once the copy is on the disk. */
    TestDatabase copy(TestDatabase template) {
        TestDatabase copy = server.copyOf(template.address().database());
        admin().execute("CHECKPOINT");
        return copy;
    }

    void drop(TestDatabase database) {
        admin().execute("DROP DATABASE " + database.address().database() + " WITH (FORCE)");
    }

    String describe() throws IOException {
        String processor = Files.readAllLines(Path.of("/proc/cpuinfo")).stream()
                .filter(line -> line.startsWith("model name"))
                .map(line -> line.replaceFirst(".*: ", ""))
                .findFirst()
                .orElse(System.getProperty("os.arch"));
        return "PostgreSQL %s, Java %s, %d cores of %s. %s. The races measure %d s after %d s of warm-up, with %d warehouses and %d clients."
                .formatted(
                        admin().text("SHOW server_version"),
                        System.getProperty("java.version"),
                        Runtime.getRuntime().availableProcessors(),
                        processor,
                        Format.count(shape.rounds, "round"),
                        shape.seconds,
                        shape.warmUp,
                        shape.warehouses,
                        shape.clients);
    }

    @Override
    public void close() {
        if (!isInterrupted()) {
            Runtime.getRuntime().removeShutdownHook(onSignal);
            tearDown();
        }
    }

    /** Whether a signal has ended it, after which any step may fail. */
    boolean isInterrupted() {
        return onSignal.getState() != Thread.State.NEW;
    }

    private void tearDown() {
        ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
        server.close();
        try {
            MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
