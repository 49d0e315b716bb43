package io.pgsoak.bench;

import com.google.common.io.Closer;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.pgsoak.config.Config;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.store.Store;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code src/bench/fleet} runs: a real daemon and a real store, with simulated drivers and nodes. */
@Command(
        name = "src/bench/fleet",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        description = "Measures a real daemon that merges simulated drivers and samples simulated nodes.")
public final class FleetBench implements Callable<Integer> {
    /** Each node is a name for one of a few servers, so that none has a huge pg_stat_activity to sample. */
    private static final int NODES_A_SERVER = 40;

    @Option(names = "--drivers")
    private int drivers = 200;

    @Option(names = "--nodes")
    private int nodes = 120;

    @Option(names = "--tps", description = "What they report together.")
    private long tps = 10_000_000;

    @Option(names = "--seconds", description = "Of warm-up, and then of measurement.")
    private int seconds = 60;

    @Option(names = "--heap", description = "The daemon's.")
    private String heap = "1g";

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT")).setLevel(ch.qos.logback.classic.Level.WARN);
        System.exit(new CommandLine(new FleetBench()).execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        Path directory = Files.createTempDirectory("pgsoak-fleet");
        try (Closer closer = Closer.create()) {
            closer.register(() -> MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE));
            TestDatabase history = server(closer, drivers + 50).emptyDatabase();
            TestDatabase coordinator = cluster(closer, directory.resolve("hosts"));
            Config config = Configs.of("store.url=" + history.url(), "drivers=" + drivers, "workload.clients=10000");
            Store store = Store.open(config.store(), directory);
            try (SimulatedDrivers simulated =
                            new SimulatedDrivers(store, drivers, config.scale().shares(), tps);
                    Job daemon = new Job(
                            List.of(
                                    System.getProperty("launcher"),
                                    "run",
                                    "--url=" + coordinator.url(),
                                    "--port=0",
                                    "--warehouses=1",
                                    "--clients=10000",
                                    "--rate=" + tps,
                                    "--duration=1d",
                                    "--set=drivers=" + drivers,
                                    "--set=store.url=" + history.url()),
                            directory,
                            Map.of("JAVA_OPTS", "-Xmx" + heap + " -Djdk.net.hosts.file=hosts"),
                            directory.resolve("log"))) {
                measure(daemon.awaitLoad(), store);
            }
        }
        return 0;
    }

    private void measure(Job daemon, Store store) throws Exception {
        Thread.sleep(1000L * seconds);
        Instant from = Instant.now();
        double cpu = -daemon.cpuSeconds();
        Thread.sleep(1000L * seconds);
        daemon.requireAlive();
        cpu += daemon.cpuSeconds();
        FrameSum sum = new FrameSum();
        Instant end = store.read(Store.LATEST, archive -> {
                    archive.scan(
                            Resolution.RAW,
                            from,
                            RunHistory.FOR_EVER,
                            Set.of(
                                    Metric.THROUGHPUT_TPS,
                                    Metric.DRIVERS_MERGE_LAG_SECONDS,
                                    Metric.DRIVERS_REPORTING,
                                    Metric.NODE_SIZE_BYTES),
                            sum::add);
                    return archive.end();
                })
                .orElseThrow();
        double unstored = (double) Duration.between(end, Instant.now()).toMillis() / 1000;
        Bucket lag = sum.get(Metric.DRIVERS_MERGE_LAG_SECONDS.of()).orElseThrow();
        System.out.printf(
                "Simulated: %.0f drivers reported %s tps, and %d nodes and a coordinator were sampled.%n",
                sum.get(Metric.DRIVERS_REPORTING.of()).orElseThrow().min(),
                Format.number(sum.get(Metric.THROUGHPUT_TPS.of()).orElseThrow().mean()),
                Math.max(0, sum.all(Metric.NODE_SIZE_BYTES).size() - 1));
        System.out.printf(
                "The daemon used %.2f cores and at most %.0f MB. The merge was %.2f s behind on average, and %.2f s at most. History ended %.1f s ago.%n",
                cpu / seconds, daemon.peakMegabytes(), lag.mean(), lag.max(), Math.max(0, unstored));
        daemon.output().lines().filter(line -> line.contains("WARN")).limit(20).forEach(System.err::println);
    }

    /** The nodes are real servers with empty shards. Only Citus's list of them, and its functions, are made up. */
    private TestDatabase cluster(Closer closer, Path hosts) throws Exception {
        TestDatabase coordinator = node(closer);
        coordinator.execute(
                "SET allow_system_table_mods = on",
                "CREATE TABLE pg_catalog.pg_dist_local_group AS SELECT 0 AS groupid",
                "CREATE TABLE pg_catalog.pg_dist_node (nodename text, nodeport int, shouldhaveshards boolean, groupid int DEFAULT 1, noderole text DEFAULT 'primary', isactive boolean DEFAULT true, hasmetadata boolean DEFAULT true, metadatasynced boolean DEFAULT true)",
                "CREATE FUNCTION create_distributed_table(regclass, text) RETURNS int RETURN 0",
                "CREATE FUNCTION create_reference_table(regclass) RETURNS int RETURN 0",
                "CREATE FUNCTION create_distributed_function(regprocedure, text, colocate_with text) RETURNS int RETURN 0");
        StringBuilder names = new StringBuilder("127.0.0.1 localhost\n");
        TestDatabase server = null;
        for (int node = 0; node < nodes; node++) {
            if (node % NODES_A_SERVER == 0) {
                server = node(closer);
                server.execute("CREATE SCHEMA pgsoak");
                for (int shard = 0; shard < 33; shard++) {
                    server.execute(
                            "CREATE TABLE pgsoak.t" + shard % 9 + "_" + (102_008 + shard) + " (id int PRIMARY KEY)");
                }
            }
            names.append("127.0.0.1 node").append(node).append('\n');
            coordinator.execute(
                    "INSERT INTO pg_dist_node VALUES ('node" + node + "', " + server.port() + ", " + (node > 0) + ")");
        }
        Files.writeString(hosts, names);
        return coordinator;
    }

    private static TestDatabase node(Closer closer) throws Exception {
        TestDatabase admin = server(closer, 3 * NODES_A_SERVER).database("postgres");
        admin.execute("CREATE ROLE soak SUPERUSER LOGIN PASSWORD 'shared-secret'");
        return new TestDatabase(
                new ConnectionString(admin.address().addresses(), "postgres", "soak", "shared-secret", Map.of()));
    }

    private static TestServer server(Closer closer, int connections) throws Exception {
        TestServer server = new TestServer(
                null,
                Map.of("max_connections", Integer.toString(connections), "fsync", "on", "autovacuum_naptime", "1min"));
        closer.register(server::close);
        return server;
    }
}
