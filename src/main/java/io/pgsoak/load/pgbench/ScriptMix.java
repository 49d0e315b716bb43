package io.pgsoak.load.pgbench;

import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.StatementTimer;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.XidLedger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The scripts of a run. Nothing is purged.
 *
 * @param turns counts the transactions of a twin, whose scripts take turns; null where they are drawn by chance
 */
record ScriptMix(
        PgbenchConfig config,
        String schema,
        long seed,
        int clientsBefore,
        XidLedger ledger,
        ScriptTimers timers,
        @Nullable AtomicLong turns)
        implements Mix {

    @Override
    public List<String> types() {
        return config.parts().stream().map(PgbenchConfig.Part::type).toList();
    }

    /** The seeds are the data's, so that a run which is resumed keeps its hot rows. */
    @Override
    public Terminal terminal(int client, SplittableRandom random) {
        Map<String, Object> variables = new HashMap<>(Map.of(
                "scale",
                (long) config.scale(),
                "client_id",
                (long) clientsBefore + client,
                "default_seed",
                seed,
                "random_seed",
                seed));
        variables.putAll(config.variables());
        return new ScriptTerminal(config, schema, variables, ledger, timers, turns, random);
    }

    @Override
    public List<Terminal> upkeep() {
        return List.of();
    }

    @Override
    public Map<String, Long> takeUpkeepRows() {
        return Map.of();
    }

    @Override
    public List<StatementTimer> statements() {
        return timers.all();
    }
}
