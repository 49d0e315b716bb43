package io.pgsoak.bench;

import com.google.common.base.Throwables;
import io.pgsoak.bench.tools.BenchBase;
import io.pgsoak.bench.tools.BenchmarkSql;
import io.pgsoak.bench.tools.HammerDb;
import io.pgsoak.bench.tools.SysbenchTpcc;
import io.pgsoak.bench.tools.Tool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmark that {@code src/bench/peers} runs. Its tables go to standard output, as Markdown. */
@Command(
        name = "src/bench/peers",
        mixinStandardHelpOptions = true,
        showDefaultValues = true,
        sortOptions = false,
        description =
                "Runs pgsoak and its peers in turn on a private server. pgbench always takes part, and each other peer if it is given.")
public final class Bench implements Callable<Integer> {
    enum Part {
        TPCC,
        SCRIPTS,
        CLIENTS,
        LOAD,
        SAMPLING,
        CATALOG,
        LATENESS,
        MEMORY,
        SCALE,
        START
    }

    @Parameters(
            paramLabel = "PART",
            description =
                    "Any of tpcc, scripts (select-only and tpcb-like), clients (select-only on 1,000), load, sampling, catalog (the same with 10,000 tables), lateness, memory, scale (ten times as much) and start. Default: all, which takes over an hour with all peers.",
            showDefaultValue = CommandLine.Help.Visibility.NEVER)
    private List<Part> parts = new ArrayList<>();

    @Option(names = "--rounds", description = "How often each contender runs.")
    private int rounds = 5;

    @Option(names = "--warm-up", description = "Seconds of load before each measurement.")
    private int warmUp = 15;

    @Option(names = "--seconds", description = "The length of each measurement.")
    private int seconds = 10;

    @Option(names = "--warehouses", description = "The size of the TPC-C data.")
    private int warehouses = 4;

    @Option(names = "--clients", description = "Connections that carry load.")
    private int clients = 4;

    @Option(names = "--load-warehouses", description = "The size for the parts LOAD and SCALE.")
    private int loadWarehouses = 20;

    @Option(names = "--bin-dir", description = "PostgreSQL's programs, with pgbench among them.")
    private String binDir;

    @Option(
            names = "--benchmarksql",
            paramLabel = "DIR",
            description = "BenchmarkSQL 5.1: the directory with run and dist.")
    private Path benchmarkSql;

    @Option(names = "--benchbase", paramLabel = "DIR", description = "BenchBase: the directory with benchbase.jar.")
    private Path benchBase;

    @Option(names = "--hammerdb", paramLabel = "DIR", description = "HammerDB: the directory with hammerdbcli.")
    private Path hammerDb;

    @Option(
            names = "--sysbench-tpcc",
            paramLabel = "DIR",
            description = "The directory with tpcc.lua. sysbench must be on PATH.")
    private Path sysbench;

    public static void main(String[] arguments) {
        Locale.setDefault(Locale.ROOT);
        ((ch.qos.logback.classic.Logger) LoggerFactory.getLogger("ROOT")).setLevel(ch.qos.logback.classic.Level.ERROR);
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(arguments));
    }

    @Override
    public Integer call() throws Exception {
        require(
                rounds > 0 && seconds > 0 && warehouses > 0 && clients > 0,
                "--rounds, --seconds, --warehouses and --clients must be at least 1.");
        require(warmUp >= 0, "--warm-up cannot be negative.");
        require(loadWarehouses >= 10, "--load-warehouses must be at least 10.");
        List<Tool> peers = peers();
        try (Rig rig = new Rig(binDir, new Rig.Shape(rounds, warmUp, seconds, warehouses, clients))) {
            try {
                return measure(rig, peers) ? 0 : 1;
            } catch (Exception e) {
                if (!rig.isInterrupted()) {
                    System.err.println("The benchmark has failed: " + Throwables.getStackTraceAsString(e));
                }
                return 3;
            }
        }
    }

    /** Returns whether each tool's count agrees with the server's. */
    private boolean measure(Rig rig, List<Tool> peers) throws Exception {
        System.out.println(rig.describe());
        Race race = new Race(rig);
        for (Part part : parts.isEmpty() ? List.of(Part.values()) : parts) {
            switch (part) {
                case TPCC -> race.tpcc(peers);
                case SCRIPTS -> new ScriptSlices(rig).fewClients();
                case CLIENTS -> new ScriptSlices(rig).manyClients();
                case LOAD -> race.load(peers, loadWarehouses);
                case SAMPLING -> new Footprint(rig).sampling();
                case CATALOG -> new Footprint(rig).largeCatalog();
                case LATENESS -> new Footprint(rig).lateness();
                case MEMORY -> new Footprint(rig).memory();
                case SCALE -> new Tenfold(rig).measure(loadWarehouses);
                case START -> new Footprint(rig).start();
            }
        }
        return race.countsAgree();
    }

    private List<Tool> peers() {
        List<Tool> peers = new ArrayList<>();
        if (benchmarkSql != null) {
            peers.add(new BenchmarkSql(holding(benchmarkSql, "dist"), false));
            peers.add(new BenchmarkSql(holding(benchmarkSql, "dist"), true));
        }
        if (benchBase != null) {
            peers.add(new BenchBase(holding(benchBase, "benchbase.jar")));
        }
        if (hammerDb != null) {
            peers.add(new HammerDb(holding(hammerDb, "hammerdbcli")));
        }
        if (sysbench != null) {
            peers.add(new SysbenchTpcc(holding(sysbench, "tpcc.lua")));
        }
        return peers;
    }

    private void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new CommandLine.ParameterException(new CommandLine(this), otherwise);
        }
    }

    private Path holding(Path directory, String file) {
        require(Files.exists(directory.resolve(file)), "There is no " + file + " in " + directory + ".");
        return directory.toAbsolutePath();
    }
}
