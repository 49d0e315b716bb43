package io.pgsoak.workload.tpcc;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.CounterLedger;
import io.pgsoak.load.Ledger;
import io.pgsoak.load.Mix;
import io.pgsoak.load.Share;
import io.pgsoak.load.Terminal;
import io.pgsoak.model.Words;
import io.pgsoak.workload.tpcc.transaction.Access;
import io.pgsoak.workload.tpcc.transaction.Arrears;
import io.pgsoak.workload.tpcc.transaction.Draws;
import io.pgsoak.workload.tpcc.transaction.Scale;
import io.pgsoak.workload.tpcc.transaction.Transaction;
import io.pgsoak.workload.tpcc.transaction.TransactionType;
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
    private final Supplier<Access> access;
    private final Draws.Skew skew;
    private final int clients;
    private final Territory territory;
    private final Arrears arrears;
    private final CounterLedger ledger;
    private @Nullable Crowd crowd;

    TpccMix(TpccConfig config, String schema, Supplier<Access> access, long dataSeed, int clients, Share share) {
        this.config = config;
        this.access = access;
        this.skew = Draws.Skew.forRun(dataSeed);
        this.clients = share.part(clients);
        this.territory = Territory.of(config.warehouses(), config.terminalCount(clients), share);
        this.arrears = new Arrears(config.warehouses());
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
        Draws draws = new Draws(random, skew, config.warehouses());
        LoadConfig.Terminals waits = config.terminals();
        if (waits != null && crowd == null) {
            // Only now is there a random stream that follows from the run's seed.
            crowd = new Crowd(territory.terminals(), waits, config.weights(), config.rampUp(), draws);
        }
        return new TpccTerminal(
                config, access, draws, new Transaction.Books(arrears, ledger), territory, client, crowd);
    }

    @Override
    public List<Terminal> upkeep() {
        int connections = config.growth() == TpccConfig.Growth.STEADY
                ? Math.min(territory.warehouses(), (clients - 1) / CLIENTS_PER_UPKEEP + 1)
                : 0;
        return IntStream.range(0, connections)
                .<Terminal>mapToObj(first -> new UpkeepTerminal(
                        access.get(),
                        arrears,
                        IntStream.iterate(first, w -> w < territory.warehouses(), w -> w + connections)
                                .map(w -> territory.before() + w + 1)
                                .toArray()))
                .toList();
    }

    @Override
    public Map<String, Long> takeUpkeepRows() {
        return arrears.takeDeleted();
    }

    @Override
    public Ledger ledger() {
        return ledger;
    }

    @Override
    public String describe(Ledger.Loss loss) {
        return Words.count(loss.commits(), "New-Order") + " in " + Words.count(loss.counters(), "district");
    }
}
