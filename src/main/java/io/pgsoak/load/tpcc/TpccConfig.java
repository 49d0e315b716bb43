package io.pgsoak.load.tpcc;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.ConfigNode;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.model.Labelled;
import java.sql.Connection;
import java.time.Duration;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * TPC-C's own keys under {@code workload}.
 *
 * @param isolation null for the server's default
 * @param terminals null where each client is its own
 */
record TpccConfig(
        int warehouses,
        Growth growth,
        Home home,
        Weights weights,
        @Nullable Isolation isolation,
        TableLayout layout,
        boolean storedProcedures,
        OptionalInt loadWorkers,
        LoadConfig.@Nullable Terminals terminals,
        Duration rampUp) {
    static final String DEFAULTS = """
            warehouses: 2
            terminals:
            keyingTime: 0
            thinkTime: 0
            storedProcedures: true
            loadWorkers:
            growth: steady
            homeWarehouse: auto
            isolation:
            foreignKeys: false
            partitions:
            tableOptions:
            weights:
              newOrder: 45
              payment: 43
              orderStatus: 4
              delivery: 4
              stockLevel: 4
            """;

    private static final int MAX_LOAD_WORKERS = 1000;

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

    /** Which warehouse a terminal works for. */
    enum Home implements Labelled {
        /** Fixed, unless there are too few terminals to give every warehouse one. */
        AUTO,
        FIXED,
        ROAMING
    }

    static TpccConfig read(ConfigNode workload) {
        return new TpccConfig(
                (int) workload.whole("warehouses", 1, 100_000),
                workload.choice("growth", Growth.class),
                workload.choice("homeWarehouse", Home.class),
                new Weights(workload.section("weights")),
                workload.has("isolation") ? workload.choice("isolation", Isolation.class) : null,
                TableLayout.read(workload),
                workload.flag("storedProcedures"),
                workload.has("loadWorkers")
                        ? OptionalInt.of((int) workload.whole("loadWorkers", 1, MAX_LOAD_WORKERS))
                        : OptionalInt.empty(),
                LoadConfig.Terminals.read(workload),
                workload.has("rampUp")
                        ? workload.duration("rampUp", Duration.ZERO, Duration.ofDays(1))
                        : Duration.ZERO);
    }

    /** How many terminals there are, with so many clients. */
    int terminalCount(int clients) {
        return terminals == null ? clients : requireNonNullElse(terminals.count(), warehouses * Scale.DISTRICTS);
    }

    boolean roams(WarehouseRange warehouseRange) {
        return home == Home.ROAMING || (home == Home.AUTO && warehouseRange.terminals() < warehouseRange.warehouses());
    }
}
