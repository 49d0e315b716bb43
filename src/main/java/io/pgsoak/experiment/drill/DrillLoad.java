package io.pgsoak.experiment.drill;

import static java.util.Objects.requireNonNull;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Labelled;
import io.pgsoak.run.fault.DrillScript;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The load of a drill. Its data is of the least size.
 *
 * @param rate transactions a second; null for flat out
 * @param growing whether TPC-C keeps its old orders
 * @param script the application that stands in for the source's own; null for none
 */
public record DrillLoad(
        Source source,
        @Nullable Integer rate,
        boolean growing,
        int clients,
        @Nullable DrillScript script) {
    private static final int CLIENTS = 2;

    DrillLoad(Source source, @Nullable Integer rate, boolean growing) {
        this(source, rate, growing, CLIENTS, null);
    }

    /** What drives the load. */
    public enum Source implements Labelled {
        /** pgsoak itself. */
        TPCC,
        /** The real pgbench, while pgsoak only watches. */
        PGBENCH
    }

    static DrillLoad tpcc(@Nullable Integer rate) {
        return new DrillLoad(Source.TPCC, rate, false);
    }

    /** Load that takes the whole machine cannot share it with other drills. */
    public boolean isFlatOut() {
        return rate == null;
    }

    /** The same load from another source, if that can give it. Load that must come from pgbench always does. */
    Optional<DrillLoad> from(Source wanted) {
        return wanted == Source.TPCC
                ? Optional.of(this)
                : growing ? Optional.empty() : Optional.of(new DrillLoad(wanted, rate, false, clients, script));
    }

    String describe() {
        return (source == Source.PGBENCH ? "pgbench" : script == null ? "TPC-C" : "a script")
                + (rate == null ? ", flat out" : " at " + rate + " tps");
    }

    /** For the scorecard. */
    String label() {
        return source == Source.TPCC && script != null ? "script" : source.label();
    }

    /** Names the cluster that its servers are copies of. */
    String template() {
        return script == null ? source.label() : "empty";
    }

    String busiestTable() {
        return source == Source.TPCC ? "warehouse" : "pgbench_branches";
    }

    /** The keys that make a soak drive or watch this load. */
    Map<String, String> keys(Path directory) {
        if (source == Source.PGBENCH) {
            return Map.of("workload.type", LoadConfig.NONE);
        }
        Map<String, String> keys = new HashMap<>(
                script == null
                        ? Map.of("workload.warehouses", "1", "workload.growth", growing ? "standard" : "steady")
                        : Map.of(
                                "workload.type",
                                "pgbench",
                                "workload.script",
                                scriptIn(directory).toString()));
        keys.put("workload.clients", Integer.toString(clients));
        if (rate != null) {
            keys.put("workload.rate", rate.toString());
        }
        return keys;
    }

    /** Where its script is while the drills run, given their directory. */
    Path scriptIn(Path directory) {
        return CleanupLog.servers(directory).resolve(requireNonNull(script).name() + ".sql");
    }
}
