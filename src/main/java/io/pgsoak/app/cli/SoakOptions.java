package io.pgsoak.app.cli;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.othertools.ImportedConfig;
import io.pgsoak.load.Workloads;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** CONFIG, and the flags for its common keys. */
final class SoakOptions {
    @Parameters(
            arity = "0..1",
            paramLabel = "CONFIG",
            description =
                    "A YAML file like config.yml, a BenchmarkSQL properties file or BenchBase's TPC-C XML. Without one the defaults apply.")
    private @Nullable String file;

    private final Map<String, String> flags = new LinkedHashMap<>();

    @Option(
            names = "--url",
            paramLabel = "URL",
            order = 1,
            description =
                    "The server to test: postgres://user:password@host:port/database, a JDBC URL or key=value pairs. Default: a private server.")
    void url(String value) {
        flags.put("target.url", value);
    }

    @Option(
            names = "--workload",
            paramLabel = "TYPE",
            order = 2,
            completionCandidates = WorkloadNames.class,
            description = "${COMPLETION-CANDIDATES}, or none to watch load that comes from elsewhere. Default: tpcc.")
    void workload(String value) {
        flags.put("workload.type", value);
    }

    @Option(
            names = "--warehouses",
            paramLabel = "N",
            order = 3,
            description = "The size of the data, at about 100 MB each. Default: 2.")
    void warehouses(String value) {
        flags.put("workload.warehouses", value);
    }

    @Option(names = "--clients", paramLabel = "N", order = 4, description = "Connections that carry load. Default: 4.")
    void clients(String value) {
        flags.put("workload.clients", value);
    }

    @Option(
            names = "--rate",
            paramLabel = "TPS",
            order = 5,
            description =
                    "Transactions a second, of all kinds together, or a multiple of a captured rate, such as 3x. Default: as fast as the server goes.")
    void rate(String value) {
        flags.put("workload.rate", value);
    }

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            order = 6,
            description = "How long to run, such as 90s, 10m, 7d or forever. Default: 10m.")
    void duration(String value) {
        flags.put("workload.duration", value);
    }

    @Option(
            names = "--port",
            paramLabel = "PORT",
            order = 7,
            description = "The HTTP port; 0 takes any free one. Default: 8080.")
    void port(String value) {
        flags.put("server.connector.port", value);
    }

    @Option(
            names = "--label",
            paramLabel = "TEXT",
            order = 8,
            description = "What to call the run in lists and reports, in up to " + Config.MAX_LABEL + " characters.")
    void label(String value) {
        // It may be a commit's subject, in which ${NAME} is only text.
        flags.put(Config.LABEL, value.replace("${", "$${"));
    }

    @Option(
            names = "--fail-fast",
            order = 9,
            description = "End the run as soon as one of the limits is broken for good.")
    void failFast(boolean value) {
        flags.put("limits.failFast", String.valueOf(value));
    }

    Config load(ObjectNode defaults, CommonOptions common, Consumer<ImportedConfig> translated) {
        Config config = common.load(defaults, file, flags, translated);
        if (!config.limits().maxP99ByType().isEmpty()) {
            config.limits()
                    .requireTypes(Workloads.withData(config)
                            .mix(0, config.load().clients())
                            .types());
        }
        return config;
    }

    /** Without its directories; empty if there is none. */
    String fileName() {
        return file == null ? "" : file.substring(file.lastIndexOf('/') + 1);
    }

    /** The keys that its flags have set. */
    Set<String> flagged() {
        return flags.keySet();
    }

    static final class WorkloadNames implements Iterable<String> {
        @Override
        public Iterator<String> iterator() {
            return Workloads.names().iterator();
        }
    }
}
