package io.pgsoak.workload.tpcc;

import io.pgsoak.load.Ledger;
import io.pgsoak.load.Mix;
import io.pgsoak.load.Terminal;
import io.pgsoak.model.Words;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** One run's terminals and, where the data is to stay level, the upkeep that follows them. */
final class TpccMix implements Mix {
    /** Upkeep is a few percent of the work, so one connection keeps up with this many clients with room to spare. */
    private static final int CLIENTS_PER_UPKEEP = 8;

    private final TpccConfig config;
    private final String schema;
    private final Draws.Skew skew;
    private final int clients;
    private final Arrears arrears;
    private final Ledger ledger;

    TpccMix(TpccConfig config, String schema, long dataSeed, int clients) {
        this.config = config;
        this.schema = schema;
        this.skew = Draws.Skew.forRun(dataSeed);
        this.clients = clients;
        this.arrears = new Arrears(config.warehouses());
        this.ledger = new Ledger(
                config.warehouses() * Tpcc.DISTRICTS,
                "SELECT (d_w_id - 1) * " + Tpcc.DISTRICTS + " + d_id - 1, d_next_o_id - 1 FROM " + schema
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
        return new TpccTerminal(
                config,
                schema,
                new Draws(random, skew, config.warehouses()),
                new Transaction.Books(arrears, ledger),
                client,
                clients);
    }

    @Override
    public List<Terminal> upkeep() {
        int connections = config.growth() == TpccConfig.Growth.STEADY
                ? Math.min(config.warehouses(), (clients - 1) / CLIENTS_PER_UPKEEP + 1)
                : 0;
        return IntStream.range(0, connections)
                .<Terminal>mapToObj(share -> new UpkeepTerminal(
                        schema,
                        arrears,
                        IntStream.iterate(share + 1, w -> w <= config.warehouses(), w -> w + connections)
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
