package io.pgsoak.bench.verdicts;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.pgsoak.report.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;

/** One seed's run, from its files to its truth. */
final class Trial {
    /** The launcher's options for a JVM that has little to do, unless JAVA_OPTS is set. */
    static final String JAVA_OPTS =
            "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -Xmx160m -Xmn24m -Xms64m -XX:-UsePerfData";

    private static final int TIMEOUT_SECONDS = 300;

    /** Starting and rebuilding each take a core for some seconds, so one seed at a time does either. */
    private static final Semaphore HEAVY_WORK = new Semaphore(1, true);

    private final Load load;
    private final Path launcher;
    private final Path template;
    private final Path folder;
    private final Server server;
    private Process pgsoak;

    Trial(Load load, Path launcher, Path template, Path folder) {
        this.load = load;
        this.launcher = launcher;
        this.template = template;
        this.folder = folder;
        server = new Server(folder.resolve("postgres"));
    }

    static void writeFiles(Load load, Path folder) throws IOException {
        Files.createDirectories(folder);
        for (Map.Entry<String, String> file : load.files().entrySet()) {
            Files.writeString(folder.resolve(file.getKey()), file.getValue());
        }
    }

    void run() throws IOException, InterruptedException {
        writeFiles(load, folder);
        write(Truth.of(load, List.of(), List.of("not finished")));
        try {
            start();
            write(watch());
        } catch (IOException | SQLException | RuntimeException e) {
            write(Truth.of(load, List.of(), List.of("not finished: " + e.getMessage())));
        } finally {
            if (pgsoak != null) {
                pgsoak.descendants().forEach(ProcessHandle::destroyForcibly);
                pgsoak.destroyForcibly().onExit().join();
            }
            // An interrupt has done its work by now, and must not keep the server from being stopped.
            Thread.interrupted();
            server.remove(folder.resolve("log"));
        }
    }

    private void start() throws IOException, SQLException, InterruptedException {
        HEAVY_WORK.acquire();
        try {
            server.create(template, load);
            ProcessBuilder builder = new ProcessBuilder(
                            launcher.toString(), "run", "run.yml", "--url", server.ownersUrl(), "--port", "0", "--json")
                    .directory(folder.toFile())
                    .redirectOutput(folder.resolve(Result.SUMMARY).toFile())
                    .redirectError(folder.resolve("pgsoak.log").toFile());
            builder.environment().keySet().removeIf(name -> name.startsWith("PG"));
            builder.environment().put("PGPASSWORD", server.ownersPassword());
            builder.environment().putIfAbsent("JAVA_OPTS", JAVA_OPTS);
            pgsoak = builder.start();
            awaitClients();
        } finally {
            HEAVY_WORK.release();
        }
    }

    private void awaitClients() throws IOException, SQLException, InterruptedException {
        String clients = "SELECT pid FROM pg_stat_activity WHERE application_name LIKE 'pgsoak load%'";
        Instant deadline = Instant.now().plusSeconds(TIMEOUT_SECONDS);
        try (Connection connection = server.connect(Server.OTHER_DATABASE)) {
            while (Server.column(connection, clients).isEmpty()) {
                if (pgsoak.waitFor(250, MILLISECONDS) || Instant.now().isAfter(deadline)) {
                    throw new IOException("the load did not begin; see pgsoak.log");
                }
            }
        }
    }

    private Truth watch() throws IOException, SQLException, InterruptedException {
        Instant start = Instant.now();
        System.err.println("Seed " + load.seed + " has begun.");
        Injector injector = new Injector(server, load.actions);
        Space end;
        List<String> failures;
        try {
            if (!pgsoak.waitFor((long) load.seconds + TIMEOUT_SECONDS, SECONDS)) {
                throw new IOException("pgsoak did not end; see pgsoak.log");
            }
            end = measure();
        } finally {
            failures = injector.stop();
        }
        ServerLog log = ServerLog.parse(Files.readString(server.logFile()), start);
        Truth truth = Truth.of(load, new Observed(load.seconds, end, rebuild(), log, injector.readings()));
        List<String> flags = new ArrayList<>(truth.flags());
        flags.addAll(failures);
        return Truth.of(load, truth.evidence(), flags);
    }

    private Space rebuild() throws SQLException, InterruptedException {
        HEAVY_WORK.acquire();
        try {
            server.vacuumFull();
            return measure();
        } finally {
            HEAVY_WORK.release();
        }
    }

    private Space measure() throws SQLException {
        try (Connection connection = server.connect(Server.DATABASE)) {
            return Space.measure(connection);
        }
    }

    private void write(Truth truth) throws IOException {
        Files.writeString(folder.resolve(Result.TRUTH), Json.write(truth) + "\n");
    }
}
