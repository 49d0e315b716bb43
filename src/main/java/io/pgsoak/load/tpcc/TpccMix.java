package io.pgsoak.load.tpcc;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.CounterLedger;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.model.Format;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One run's terminals and, where the data is to stay level, the upkeep that follows them. */
final class TpccMix implements Mix {
    /** Upkeep is a few percent of the work, so one connection keeps up with this many clients with room to spare. */
    private static final int CLIENTS_PER_UPKEEP = 8;

    private final TpccConfig config;
    private final Supplier<TpccAccess> access;
    private final TpccRandom.Skew skew;
    private final int clients;
    private final WarehouseRange warehouseRange;
    private final PurgeBacklog purgeBacklog;
    private final CounterLedger ledger;
    private @Nullable TerminalQueue terminalQueue;

    TpccMix(TpccConfig config, String schema, Supplier<TpccAccess> access, long dataSeed, int clients, Share share) {
        this.config = config;
        this.access = access;
        this.skew = TpccRandom.Skew.forRun(dataSeed);
        this.clients = share.part(clients);
        this.warehouseRange = WarehouseRange.of(config.warehouses(), config.terminalCount(clients), share);
        this.purgeBacklog = new PurgeBacklog(config.warehouses());
        this.ledger = new CounterLedger(
                config.warehouses() * Scale.DISTRICTS,
                "SELECT (d_w_id - 1) * " + Scale.DISTRICTS + " + d_id - 1, d_next_o_id - 1 FROM " + schema
                        + ".district");
    }

    @Override
    public List<String> types() {
        return Arrays.stream(TransactionType.values())
                .map(TransactionType::label)
                .toList();
    }

    @Override
    public Terminal terminal(int client, SplittableRandom random) {
        TpccRandom tpccRandom = new TpccRandom(random, skew, config.warehouses());
        LoadConfig.Terminals waits = config.terminals();
        if (waits != null && terminalQueue == null) {
            // Only now is there a random stream that follows from the run's seed.
            terminalQueue =
                    new TerminalQueue(warehouseRange.terminals(), waits, config.weights(), config.rampUp(), tpccRandom);
        }
        return new TpccTerminal(
                config,
                access,
                tpccRandom,
                new Transaction.SharedState(purgeBacklog, ledger),
                warehouseRange,
                client,
                terminalQueue);
    }

    @Override
    public List<Terminal> upkeep() {
        int connections = config.growth() == TpccConfig.Growth.STEADY
                ? Math.min(warehouseRange.warehouses(), (clients - 1) / CLIENTS_PER_UPKEEP + 1)
                : 0;
        return IntStream.range(0, connections)
                .<Terminal>mapToObj(first -> new UpkeepTerminal(
                        access.get(),
                        purgeBacklog,
                        IntStream.iterate(first, w -> w < warehouseRange.warehouses(), w -> w + connections)
                                .map(w -> warehouseRange.before() + w + 1)
                                .toArray()))
                .toList();
    }

    @Override
    public Map<String, Long> takeUpkeepRows() {
        return purgeBacklog.takeDeleted();
    }

    @Override
    public CommitLedger ledger() {
        return ledger;
    }

    @Override
    public String describe(CommitLedger.Loss loss) {
        return Format.count(loss.commits(), "New-Order") + " in " + Format.count(loss.counters(), "district");
    }
}
