package io.pgsoak.load;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigNode;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.ingest.Ingest;
import io.pgsoak.load.insert.Insert;
import io.pgsoak.load.pgbench.PgbenchWorkload;
import io.pgsoak.load.tpcc.Tpcc;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.model.SoakException;
import java.security.SecureRandom;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.BiFunction;

/** Every kind of workload, by its {@code workload.type}. */
public final class Workloads {
    private static final Map<String, BiFunction<ConfigNode, String, Workload>> BY_TYPE = Map.of(
            Tpcc.TYPE,
            Tpcc::new,
            PgbenchWorkload.TYPE,
            PgbenchWorkload::new,
            Insert.TYPE,
            Insert::new,
            Ingest.TYPE,
            Ingest::new);

    /** The keys under {@code workload} that one type alone reads. */
    private static final Map<String, List<String>> OWN_KEYS = Map.of(
            Tpcc.TYPE,
                    List.of(
                            "warehouses",
                            "terminals",
                            "keyingTime",
                            "thinkTime",
                            "storedProcedures",
                            "loadWorkers",
                            "growth",
                            "homeWarehouse",
                            "isolation",
                            "foreignKeys",
                            "partitions",
                            "tableOptions",
                            "weights"),
            PgbenchWorkload.TYPE, List.of("scale", "script", "protocol", "variables", "setup"),
            Insert.TYPE, List.of("insert"),
            Ingest.TYPE, List.of("ingest"));

    private Workloads() {}

    /** The type that a whole key is for; empty if it is for all. */
    public static Optional<String> ownerOf(String key) {
        return OWN_KEYS.entrySet().stream()
                .filter(type ->
                        type.getValue().stream().anyMatch(own -> (key + ".").startsWith("workload." + own + ".")))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    /** The configured workload, which checks its own keys; none if pgsoak only watches. */
    public static Optional<Workload> of(Config config) {
        if (config.load().onlyWatches()) {
            return Optional.empty();
        }
        BiFunction<ConfigNode, String, Workload> factory =
                BY_TYPE.get(config.load().type());
        if (factory == null) {
            throw config.workload()
                    .wrong("type", String.join(", ", new TreeSet<>(BY_TYPE.keySet())) + " or " + LoadConfig.NONE);
        }
        return Optional.of(factory.apply(config.workload(), config.target().schema()));
    }

    /** The configured workload, for a command that works on its data. */
    public static Workload withData(Config config) {
        return of(config)
                .orElseThrow(() -> SoakException.badInput(
                        "workload.type none only watches, and has no data.",
                        "Leave out --workload none to work on the TPC-C tables."));
    }

    /** The configured seed, or else a new one. */
    public static long seed(Config config) {
        return requireNonNullElse(config.load().seed(), new SecureRandom().nextLong() >>> 16);
    }
}
