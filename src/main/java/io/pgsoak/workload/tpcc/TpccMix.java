package io.pgsoak.workload.tpcc;

import io.pgsoak.load.Mix;
import io.pgsoak.load.Terminal;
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

    TpccMix(TpccConfig config, String schema, long dataSeed, int clients) {
        this.config = config;
        this.schema = schema;
        this.skew = Draws.Skew.forRun(dataSeed);
        this.clients = clients;
        this.arrears = new Arrears(config.warehouses());
    }

    @Override
    public List<String> types() {
        return Arrays.stream(TransactionType.values())
                .map(TransactionType::label)
                .toList();
    }

    @Override
    public Terminal terminal(int client, SplittableRandom random) {
        return new TpccTerminal(config, schema, new Draws(random, skew, config.warehouses()), arrears, client, clients);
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
}
