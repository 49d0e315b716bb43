package io.pgsoak.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import io.pgsoak.bench.tools.Own;
import io.pgsoak.bench.tools.Pgbench;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What pgsoak costs beside its load, and how well it keeps time. */
record Footprint(Rig rig) {
    /** Long enough for every sampler to have its turn. */
    private static final int WINDOW_SECONDS = 30;

    /** Long enough for one survey of all tables. */
    private static final int SURVEY_SECONDS = 300;

    private static final int RATE = 1000;
    private static final String[] SELECT_ONLY = {
        "--workload=pgbench", "--set=workload.script=select-only", "--set=target.schema=public"
    };

    /** Flat out on a shared machine, the share of its CPU that sampling takes is the share of the throughput that is lost. */
    void sampling() throws Exception {
        TestDatabase database = rig.empty();
        try (Job job = rig.pgsoak(
                database,
                "run",
                "--duration=forever",
                "--warehouses=" + rig.shape().warehouses(),
                "--clients=" + rig.shape().clients())) {
            observing("Observing", job, database, WINDOW_SECONDS);
        }
        rig.drop(database);
    }

    /** The same with 10,000 tables, each with a sequence, an index and TOAST, and a statement for each of half of them. */
    void largeCatalog() throws Exception {
        TestDatabase database = rig.empty();
        database.execute(
                """
                DO $$ BEGIN FOR n IN 1..10000 LOOP
                    EXECUTE format('CREATE TABLE t%s (id serial PRIMARY KEY, n int, note text); INSERT INTO t%1$s (n) VALUES (0)', n);
                    COMMIT;
                END LOOP; END $$""", "VACUUM ANALYZE", "CREATE EXTENSION pg_stat_statements", "SELECT pg_stat_statements_reset()");
        database.execute(IntStream.rangeClosed(1, 5000)
                .mapToObj(n -> "UPDATE t" + n + " SET n = n + 1 WHERE id = 1")
                .toArray(String[]::new));
        Path script = Files.writeString(
                Files.createTempFile("pgsoak", ".sql"),
                "\\set t random_zipfian(1, 5000, 1.1)\nUPDATE t:t SET n = n + 1 WHERE id = 1;\n");
        try (Job job = rig.pgsoak(
                database,
                "run",
                "--duration=forever",
                "--workload=pgbench",
                "--rate=100",
                "--set=workload.script=" + script)) {
            observing("Observing 10,000 tables and 5,000 statements", job, database, SURVEY_SECONDS);
        } finally {
            Files.delete(script);
        }
        rig.drop(database);
    }

    private void observing(String title, Job job, TestDatabase database, int seconds) throws Exception {
        job.awaitLoad();
        Thread.sleep(4000L * rig.shape().warmUp());
        double percent = 100.0 / seconds / Runtime.getRuntime().availableProcessors();
        new Rounds(title + ", in % of the machine's CPU", "Both", "Its backends", "pgsoak's threads")
                .add("pgsoak", round -> {
                    List<Path> backends = database.jdbi()
                            .withHandle(handle -> handle.select(
                                            "SELECT pid FROM pg_stat_activity WHERE application_name IN ('pgsoak sampler', 'pgsoak guard')")
                                    .map((row, context) -> Path.of("/proc", row.getString(1)))
                                    .list());
                    List<Path> threads = observers(job);
                    double server = -cpuSeconds(backends);
                    double own = -cpuSeconds(threads);
                    Thread.sleep(1000L * seconds);
                    server += cpuSeconds(backends);
                    own += cpuSeconds(threads);
                    return new double[] {(server + own) * percent, server * percent, own * percent};
                })
                .print(rig.shape().rounds());
    }

    /** Each tool's own figures, over its whole run. The time until a transaction is done bounds the lateness of all of them. */
    void lateness() throws Exception {
        TestDatabase database = selectOnly(rig);
        Rig.Shape shape = rig.shape();
        new Rounds("Lateness at " + RATE + " tps", "% over 1 ms", "Mean µs", "p99 from due to done, µs")
                .add("pgsoak", round -> {
                    JsonNode summary = run(
                                    rig,
                                    database,
                                    shape.clients(),
                                    "--duration=" + (shape.warmUp() + shape.seconds()) + "s")
                            .await()
                            .json();
                    return new double[] {
                        summary.at("/driver/lateShare").asDouble() * 100,
                        summary.at("/driver/latenessMillis").asDouble() * 1000,
                        summary.at("/latencyMillis/p99").asDouble() * 1000
                    };
                })
                .add("pgbench", round -> {
                    Job job = real(rig, database, shape.clients(), "--jobs=1", "--time=" + shape.seconds(), "--log")
                            .await();
                    List<String> log = Files.readAllLines(rig.path("pgbench_log." + job.pid()));
                    double[] lags = sortedColumn(log, 6);
                    return new double[] {
                        100.0
                                * (double) Arrays.stream(lags)
                                        .filter(micros -> micros > 1000)
                                        .count()
                                / lags.length,
                        Stats.mean(lags),
                        sortedColumn(log, 2)[(int) (0.99 * lags.length)]
                    };
                })
                .print(shape.rounds());
        rig.drop(database);
    }

    /** The second takes a server of its own with some 10 GB of memory, and is done once. */
    void memory() throws Exception {
        TestDatabase database = rig.empty();
        new Own(false).load(rig, database, rig.shape().warehouses());
        int seconds = rig.shape().warmUp() + rig.shape().seconds();
        new Rounds("TPC-C, 128 clients, flat out", "Most resident MB")
                .add(
                        "pgsoak",
                        round -> peak(
                                rig.pgsoak(
                                                database,
                                                "run",
                                                "--clients=128",
                                                "--warehouses=" + rig.shape().warehouses())
                                        .awaitLoad(),
                                seconds))
                .add("pgbench", round -> peak(new Pgbench().run(rig, database, 3600, 128), 5))
                .print(rig.shape().rounds());
        rig.drop(database);
        int clients = 5000;
        try (Rig large = rig.forClients(clients)) {
            TestDatabase many = selectOnly(large);
            new Rounds("select-only, 5,000 clients, " + RATE + " tps", "Most resident MB")
                    .add("pgsoak", round -> peak(run(large, many, clients).awaitLoad(), 2 * seconds))
                    .print(1);
        }
    }

    void start() throws Exception {
        String launcher = System.getProperty("launcher");
        Rounds rounds = new Rounds("Starting", "Seconds");
        for (List<Object> command : List.<List<Object>>of(
                List.of(launcher, "--help"),
                List.of(launcher, "check"),
                List.of(Path.of(System.getProperty("java.home"), "bin", "java"), "-version"))) {
            rounds.add(Path.of(command.get(0).toString()).getFileName() + " " + command.get(1), round -> new double[] {
                rig.start(rig.admin(), command.toArray()).await().seconds()
            });
        }
        rounds.print(rig.shape().rounds());
    }

    private static double[] sortedColumn(List<String> lines, int column) {
        return lines.stream()
                .mapToDouble(line ->
                        Double.parseDouble(Splitter.on(' ').splitToList(line).get(column)))
                .sorted()
                .toArray();
    }

    private static double[] peak(Job started, int seconds) throws Exception {
        try (started) {
            Thread.sleep(1000L * seconds);
            started.requireAlive();
            return new double[] {started.peakMegabytes()};
        }
    }

    private static TestDatabase selectOnly(Rig rig) throws Exception {
        TestDatabase database = rig.empty();
        rig.pgsoak(database, "load", (Object[]) SELECT_ONLY).await();
        return database;
    }

    private static Job run(Rig rig, TestDatabase database, int clients, String... more) throws IOException {
        return rig.pgsoak(
                database,
                "run",
                Streams.concat(
                                Stream.of(SELECT_ONLY),
                                Stream.of("--rate=" + RATE, "--clients=" + clients),
                                Stream.of(more))
                        .toArray());
    }

    private static Job real(Rig rig, TestDatabase database, int clients, String... more) throws IOException {
        List<Object> command = Pgbench.command(rig, clients, "--select-only", "--rate=" + RATE);
        command.addAll(List.of(more));
        return rig.start(database, command.toArray());
    }

    /** All its threads but the clients, and the JVM's compilers and collectors, which mostly work for those. */
    private static List<Path> observers(Job job) throws IOException {
        List<Path> threads = new ArrayList<>();
        try (Stream<Path> all = Files.list(Path.of("/proc/" + job.pid() + "/task"))) {
            for (Path thread : all.toList()) {
                if (!read(thread.resolve("comm"))
                        .matches("(?s)(client|C[12] Compiler|GC Thread|G1 |VM Thread|Sweeper|$).*")) {
                    threads.add(thread);
                }
            }
        }
        return threads;
    }

    static double cpuSeconds(List<Path> tasks) {
        return tasks.stream()
                        .mapToDouble(task -> Double.parseDouble(
                                "0" + read(task.resolve("schedstat")).replaceFirst("(?s) .*", "")))
                        .sum()
                / 1e9;
    }

    /** Nothing for a thread that has ended. */
    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            return "";
        }
    }
}
