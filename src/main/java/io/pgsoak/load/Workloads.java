package io.pgsoak.load;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.age.AgePlan;
import io.pgsoak.load.ingest.Ingest;
import io.pgsoak.load.insert.Insert;
import io.pgsoak.load.pgbench.PgbenchWorkload;
import io.pgsoak.load.tpcc.Tpcc;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.load.workload.WorkloadType;
import io.pgsoak.model.SoakException;
import io.pgsoak.model.SourceFigures;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Every kind of workload, by its {@code workload.type}. */
public final class Workloads {
    private static final List<WorkloadType> TYPES = List.of(Tpcc.TYPE, PgbenchWorkload.TYPE, Insert.TYPE, Ingest.TYPE);

    private Workloads() {}

    public static List<String> names() {
        return TYPES.stream().map(WorkloadType::name).toList();
    }

    /** The keys that the types add to {@code workload}, with their defaults. */
    public static ObjectNode defaults() {
        ObjectNode defaults = JsonNodeFactory.instance.objectNode();
        TYPES.forEach(type -> defaults.setAll(type.keys()));
        return defaults;
    }

    /** The type that a whole key is for; empty if it is for all. */
    public static Optional<String> ownerOf(String key) {
        return TYPES.stream()
                .filter(type -> type.keys()
                        .propertyStream()
                        .anyMatch(own -> (key + ".").startsWith("workload." + own.getKey() + ".")))
                .map(WorkloadType::name)
                .findFirst();
    }

    /** The configured workload, which checks its own keys; none if pgsoak only watches. */
    public static Optional<Workload> of(Config config) {
        String name = config.load().type();
        Optional<WorkloadType> type =
                TYPES.stream().filter(each -> each.name().equals(name)).findFirst();
        if (type.isEmpty() && !config.load().onlyWatches()) {
            throw config.workload()
                    .wrong(
                            "type",
                            TYPES.stream().map(WorkloadType::name).sorted().collect(Collectors.joining(", ")) + " or "
                                    + LoadConfig.NONE);
        }
        if (config.scale().drivers() > 0 && type.filter(WorkloadType::shareable).isEmpty()) {
            List<String> shareable = TYPES.stream()
                    .filter(WorkloadType::shareable)
                    .map(WorkloadType::name)
                    .toList();
            throw SoakException.badInput(
                    "The workload " + name + " cannot be shared among drivers.",
                    "Set drivers to 0, or use " + String.join(", ", shareable).replaceFirst(", (\\w+)$", " or $1")
                            + ".");
        }
        return type.map(found -> found.factory().apply(config));
    }

    /** How the configured workload's data is to be aged; empty if it is not. An age without a rate is refused. */
    public static Optional<AgePlan> agePlan(Config config) {
        return config.ageing().age() == null
                ? Optional.empty()
                : of(config).flatMap(workload -> AgePlan.of(config, workload));
    }

    /** The connections that a workload needs besides the clients'. */
    public static int moreConnections(Config config, Workload workload) {
        int shares = Math.max(1, config.scale().shares());
        return shares
                * workload.mix(0, config.load().clients(), new Share(0, shares)).moreConnections();
    }

    /** The private server's own settings: those of a twin's source, and over them the configured ones. */
    public static Map<String, String> serverSettings(Config config) {
        Map<String, String> settings = new HashMap<>(of(config)
                .flatMap(Workload::source)
                .map(SourceFigures::settings)
                .orElse(Map.of()));
        settings.putAll(config.target().settings());
        return settings;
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
