package io.pgsoak.workload.tpcc;

import io.pgsoak.config.tree.Section;
import io.pgsoak.model.SoakException;
import io.pgsoak.workload.tpcc.transaction.Draws;
import io.pgsoak.workload.tpcc.transaction.TransactionType;
import java.util.Arrays;
import java.util.List;

/** How often each of the five transactions is chosen. */
final class Weights {
    private static final List<TransactionType> TYPES = List.of(TransactionType.values());

    private final double[] cumulative;

    Weights(Section weights) {
        cumulative = TYPES.stream()
                .mapToDouble(type -> weights.number(type.key(), 0, 1_000_000))
                .toArray();
        Arrays.parallelPrefix(cumulative, Double::sum);
        if (cumulative[cumulative.length - 1] == 0) {
            throw SoakException.badInput("All of workload.weights are 0.", "Give at least one transaction a weight.");
        }
    }

    TransactionType draw(Draws draws) {
        double point = draws.fraction() * cumulative[cumulative.length - 1];
        int drawn = 0;
        while (drawn < cumulative.length - 1 && point >= cumulative[drawn]) {
            drawn++;
        }
        return TYPES.get(drawn);
    }
}
