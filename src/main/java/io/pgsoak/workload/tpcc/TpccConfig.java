package io.pgsoak.workload.tpcc;

import io.pgsoak.config.Section;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import java.sql.Connection;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * TPC-C's own keys under {@code workload}.
 *
 * @param weights in the order of {@link TransactionType}
 * @param isolation null for the server's default
 */
record TpccConfig(
        int warehouses,
        Growth growth,
        Home home,
        List<Double> weights,
        @Nullable Isolation isolation,
        Layout layout) {
    /** The isolation level of the five transactions. */
    enum Isolation implements Labelled {
        READ_COMMITTED(Connection.TRANSACTION_READ_COMMITTED),
        REPEATABLE_READ(Connection.TRANSACTION_REPEATABLE_READ),
        SERIALIZABLE(Connection.TRANSACTION_SERIALIZABLE);

        final int level;

        Isolation(int level) {
            this.level = level;
        }
    }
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
                weights,
                workload.has("isolation") ? workload.choice("isolation", Isolation.class) : null,
                Layout.read(workload));
    }

    boolean roams(int clients) {
        return home == Home.ROAMING || (home == Home.AUTO && clients < warehouses);
    }
}
