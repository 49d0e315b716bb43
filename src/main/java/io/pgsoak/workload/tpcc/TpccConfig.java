package io.pgsoak.workload.tpcc;

import io.pgsoak.config.Section;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import java.util.Arrays;
import java.util.List;

/**
 * TPC-C's own keys under {@code workload}.
 *
 * @param weights in the order of {@link TransactionType}
 */
record TpccConfig(int warehouses, Growth growth, Home home, List<Double> weights) {
    /** What becomes of old rows. */
    enum Growth implements Labelled {
        /** They are purged as new ones arrive, so that live data stays level. */
        STEADY,
        /** They stay, as the specification has it. */
        STANDARD
    }

    /** Which warehouse a client works for. */
    enum Home implements Labelled {
        /** Fixed, unless there are too few clients to give every warehouse one. */
        AUTO,
        FIXED,
        ROAMING
    }

    static TpccConfig read(Section workload) {
        Section section = workload.section("weights");
        List<Double> weights = Arrays.stream(TransactionType.values())
                .map(type -> section.number(type.key(), 0, 1_000_000))
                .toList();
        if (weights.stream().allMatch(weight -> weight == 0)) {
            throw SoakException.badInput("All of workload.weights are 0.", "Give at least one transaction a weight.");
        }
        return new TpccConfig(
                (int) workload.whole("warehouses", 1, 100_000),
                workload.choice("growth", Growth.class),
                workload.choice("homeWarehouse", Home.class),
                weights);
    }

    boolean roams(int clients) {
        return home == Home.ROAMING || (home == Home.AUTO && clients < warehouses);
    }
}
