package io.pgsoak.load.tpcc;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Allowed;
import io.pgsoak.config.Config;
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

    /** Those of its keys that are not the layout's or the terminals'. */
    record Keys(
            @Allowed(min = "1", max = "100000") int warehouses,
            Growth growth,
            Home homeWarehouse,
            Weights weights,
            @Nullable Isolation isolation,
            boolean storedProcedures,
            @Allowed(min = "1", max = "1000") @Nullable Integer loadWorkers) {}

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

    static TpccConfig of(Config config) {
        Keys keys = config.workload().bind(Keys.class);
        return new TpccConfig(
                keys.warehouses,
                keys.growth,
                keys.homeWarehouse,
                keys.weights,
                keys.isolation,
                config.workload().bind(TableLayout.class),
                keys.storedProcedures,
                keys.loadWorkers == null ? OptionalInt.empty() : OptionalInt.of(keys.loadWorkers),
                config.load().terminals(),
                config.load().rampUp());
    }

    /** The same load, spread over the warehouses by clients that never wait. */
    TpccConfig withoutTerminals() {
        return terminals == null
                ? this
                : new TpccConfig(
                        warehouses,
                        growth,
                        Home.ROAMING,
                        weights,
                        isolation,
                        layout,
                        storedProcedures,
                        loadWorkers,
                        null,
                        rampUp);
    }

    /** How many terminals there are, with so many clients. */
    int terminalCount(int clients) {
        return terminals == null ? clients : requireNonNullElse(terminals.count(), warehouses * Scale.DISTRICTS);
    }

    boolean roams(WarehouseRange warehouseRange) {
        return home == Home.ROAMING || (home == Home.AUTO && warehouseRange.terminals() < warehouseRange.warehouses());
    }
}
