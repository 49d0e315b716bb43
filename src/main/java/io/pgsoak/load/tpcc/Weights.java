package io.pgsoak.load.tpcc;

import io.pgsoak.config.ConfigNode;
import io.pgsoak.model.SoakException;
import java.util.Arrays;
import java.util.List;

/** How often each of the five transactions is chosen. */
final class Weights {
    private static final List<TransactionType> TYPES = List.of(TransactionType.values());

    private final double[] cumulative;

    Weights(ConfigNode weights) {
        cumulative = TYPES.stream()
                .mapToDouble(type -> weights.number(type.key(), 0, 1_000_000))
                .toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        if (cumulative[cumulative.length - 1] == 0) {
            throw SoakException.badInput("All of workload.weights are 0.", "Give at least one transaction a weight.");
        }
    }

    TransactionType draw(TpccRandom tpccRandom) {
        double point = tpccRandom.fraction() * cumulative[cumulative.length - 1];
        int drawn = 0;
        while (drawn < cumulative.length - 1 && point >= cumulative[drawn]) {
            drawn++;
        }
        return TYPES.get(drawn);
    }
}
