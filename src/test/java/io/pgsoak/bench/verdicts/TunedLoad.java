package io.pgsoak.bench.verdicts;

import io.pgsoak.report.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

/** One seed's tuning, and then its SQL on a new server under plain pgbench, beside a server that goes without. */
final class TunedLoad {
    static final String REPORT = "tune.json";
    static final String GROWTH = "growth.json";

    /** What the tables that only vacuum keeps level grew by in the second of two runs of pgbench. */
    record Growth(long bloatWith, long bloatWithout) {}

    private static final Map<String, String> LIGHT = Map.of(
            "fsync",
            "off",
            "shared_buffers",
            "48MB",
            "maintenance_work_mem",
            "64MB",
            "random_page_cost",
            "1.1",
            "jit",
            "off");

    private final Load load;
    private final TuningCase kind;
    private final Options options;
    private final Path template;
    private final Path folder;

    TunedLoad(Options options, Path template, long seed) {
        kind = TuningCase.of(seed);
        load = kind.draw(seed, options.duration());
        this.options = options;
        this.template = template;
        folder = options.folder(seed);
    }

    void run() throws IOException, InterruptedException {
        Trial.writeFiles(load, folder);
        List<String> command = new ArrayList<>(
                List.of(options.launcher().toString(), "tune", "run.yml", "--out", "fix.sql", "--port", "0", "--json"));
        Stream.of(LIGHT, load.settings)
                .flatMap(settings -> settings.entrySet().stream())
                .forEach(setting ->
                        command.add("--set=target.managed.settings." + setting.getKey() + "=" + setting.getValue()));
        if (kind == TuningCase.LIVE_GROWTH) {
            command.add("--set=target.diskCapacity=20GB");
        }
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(folder.resolve(REPORT).toFile())
                .redirectError(folder.resolve("pgsoak.log").toFile());
        builder.environment().putIfAbsent("JAVA_OPTS", Trial.JAVA_OPTS);
        Process pgsoak = builder.start();
        try {
            pgsoak.waitFor();
        } finally {
            pgsoak.destroy();
        }
        if (kind.isCurable()
                && Json.read(Files.readString(folder.resolve(REPORT)))
                        .path("proved")
                        .asBoolean()) {
            FutureTask<Long> without = new FutureTask<>(() -> bloatUnderPgbench("without"));
            Thread beside = new Thread(without);
            beside.start();
            try {
                Files.writeString(
                        folder.resolve(GROWTH), Json.write(new Growth(bloatUnderPgbench("with"), without.get())));
            } catch (SQLException | ExecutionException e) {
                throw new IOException(e);
            } finally {
                beside.interrupt();
                beside.join();
            }
        }
    }

    /** Takes "with" for a server that gets the SQL. */
    private long bloatUnderPgbench(String name) throws IOException, InterruptedException, SQLException {
        Server server = new Server(folder.resolve(name));
        try {
            server.create(template, load);
            server.client(folder, "psql", "-v", "ON_ERROR_STOP=1", "-f", "setup.sql", "-c", "VACUUM ANALYZE");
            if (name.equals("with")) {
                server.client(folder, "psql", "-v", "ON_ERROR_STOP=1", "-f", "fix.sql");
            }
            List<String> pgbench = new ArrayList<>(List.of(
                    "pgbench",
                    "-n",
                    "-M",
                    "prepared",
                    "-c",
                    Integer.toString(load.clients),
                    "-R",
                    Double.toString(load.rate()),
                    "-T",
                    Integer.toString(load.seconds)));
            load.scripts.forEach(
                    script -> pgbench.add("--file=" + script.name() + ".sql@" + Math.round(script.tps() * 1000)));
            server.client(folder, pgbench.toArray(String[]::new));
            long half = churnedBytes(server);
            server.client(folder, pgbench.toArray(String[]::new));
            return churnedBytes(server) - half;
        } finally {
            Thread.interrupted();
            server.remove(folder.resolve("log-" + name));
        }
    }

    /** These tables keep their live rows level, so all that they grow by is bloat. */
    private long churnedBytes(Server server) throws SQLException {
        long bytes = 0;
        try (Connection connection = server.connect(Server.DATABASE)) {
            for (Load.Churn churn : load.churns) {
                bytes +=
                        Long.parseLong(Server.column(connection, "SELECT pg_table_size('public." + churn.table() + "')")
                                .get(0));
            }
        }
        return bytes;
    }
}
