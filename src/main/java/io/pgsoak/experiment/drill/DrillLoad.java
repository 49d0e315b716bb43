package io.pgsoak.experiment.drill;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Labelled;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The load of a drill. Its data is of the least size, and it has two clients.
 *
 * @param rate transactions a second; null for flat out
 * @param growing whether TPC-C keeps its old orders
 */
public record DrillLoad(Source source, @Nullable Integer rate, boolean growing) {
    static final int CLIENTS = 2;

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
                : growing ? Optional.empty() : Optional.of(new DrillLoad(wanted, rate, false));
    }

    String describe() {
        return (source == Source.TPCC ? "TPC-C" : "pgbench") + (rate == null ? ", flat out" : " at " + rate + " tps");
    }

    String busiestTable() {
        return source == Source.TPCC ? "warehouse" : "pgbench_branches";
    }

    /** The keys that make a soak drive or watch this load. */
    Map<String, String> keys() {
        if (source == Source.PGBENCH) {
            return Map.of("workload.type", LoadConfig.NONE);
        }
        Map<String, String> keys = new HashMap<>(Map.of(
                "workload.warehouses",
                "1",
                "workload.clients",
                Integer.toString(CLIENTS),
                "workload.growth",
                growing ? "standard" : "steady"));
        if (rate != null) {
            keys.put("workload.rate", rate.toString());
        }
        return keys;
    }
}
