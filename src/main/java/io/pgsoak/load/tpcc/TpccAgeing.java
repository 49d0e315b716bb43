package io.pgsoak.load.tpcc;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.workload.AgeRules;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.NamedStatements;
import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Workload;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Ages TPC-C's data. In bulk, it enters, pays, delivers and purges in rounds that are small beside the tables.
 *
 * @param unpaced the same workload, with terminals that do not wait
 */
record TpccAgeing(TpccConfig config, String schema, Workload unpaced) implements AgeRules, AgeRules.BulkWriter {
    /** The plans that would read a whole table in each round. */
    private static final List<String> SCANS = List.of("enable_seqscan", "enable_hashjoin", "enable_mergejoin");

    private static final double COMMITTED = 0.99;
    /** A round adds this share to a district's orders, up to a number. */
    private static final double A_ROUND = 0.02;

    private static final double MAX_A_ROUND = 2000;
    /** With steady growth, the tables are as they will stay once their rows have all been replaced so often. */
    private static final double TURNOVERS = 2;

    /** As in {@code ageing.sql}. */
    private static final int CUSTOMER_PARTS = 30;

    private static final int DELIVERY_PARTS = 16;
    /** With its lines, its payment, their indexes and their free space. */
    private static final double ORDER_BYTES = 1900;

    private static final double ORDER_SECONDS = 250e-6;
    private static final double WAREHOUSE_ROOM_BYTES = 20e6;

    @Override
    public @Nullable Double rate(@Nullable Double configured, int clients) {
        LoadConfig.Terminals terminals = config.terminals();
        if (terminals == null || !terminals.think()) {
            return configured;
        }
        double cycle = 0;
        for (TransactionType type : TransactionType.values()) {
            cycle += config.weights().share(type)
                    * (type.keyingSeconds() * terminals.keyingTime() + type.meanThinkSeconds() * terminals.thinkTime());
        }
        double pace = config.terminalCount(clients) / cycle;
        return configured == null ? pace : Math.min(configured, pace);
    }

    @Override
    public Optional<Mix> replay(long dataSeed, int clients) {
        return Optional.of(unpaced.mix(dataSeed, clients));
    }

    @Override
    public Optional<BulkWriter> writer() {
        return Optional.of(this);
    }

    @Override
    public Optional<Volume> volume(double transactions, double rate) {
        double orders = written(transactions) * config.weights().share(TransactionType.NEW_ORDER);
        double room = Math.min(orders * ORDER_BYTES / 2, config.warehouses() * WAREHOUSE_ROOM_BYTES);
        return Optional.of(new Volume(room + (isSteady() ? 0 : orders * ORDER_BYTES), orders * ORDER_SECONDS));
    }

    @Override
    public void write(Bulk bulk) {
        Handle handle = bulk.handle();
        Map<String, String> statements = NamedStatements.statements(Tpcc.class, "ageing.sql", schema);
        double all = written((double) bulk.transactions());
        double[] shares = warehouseShares(bulk.clients());
        double orders = COMMITTED * config.weights().share(TransactionType.NEW_ORDER) / Scale.DISTRICTS;
        double payments = config.weights().share(TransactionType.PAYMENT) / Scale.DISTRICTS;
        double deliveries = Math.max(config.weights().share(TransactionType.DELIVERY), isSteady() ? orders : 0);
        double busiest = Math.max(orders, Math.max(payments, deliveries))
                * Arrays.stream(shares).max().orElseThrow();
        TpccRandom.Skew skew = TpccRandom.Skew.forRun(bulk.dataSeed());
        Map<String, Object> values = new HashMap<>(Map.of("customerSkew", skew.customer(), "itemSkew", skew.item()));
        SCANS.forEach(setting -> handle.execute("SET " + setting + " = off"));
        for (double done = 0; busiest > 0 && done < all; ) {
            double inADistrict = Scale.CUSTOMERS + (isSteady() ? 0 : done * busiest);
            double next = Math.min(all, done + Math.min(MAX_A_ROUND, A_ROUND * inADistrict) / busiest);
            for (int w = 1; w <= shares.length; w++) {
                double share = shares[w - 1];
                values.put("w", w);
                values.put("orders", between(done, next, share * orders));
                values.put("payments", between(done, next, share * payments));
                values.put("deliveries", between(done, next, share * deliveries));
                if (share > 0) {
                    writeRound(handle, statements, values);
                }
            }
            bulk.advance(next / all, next - done);
            done = next;
        }
        SCANS.forEach(setting -> handle.execute("RESET " + setting));
        if (!isSteady()) {
            handle.execute(statements.get("bills"));
            for (int part = 0; part < CUSTOMER_PARTS; part++) {
                handle.createUpdate(statements.get("balances"))
                        .bind("part", part)
                        .execute();
            }
            handle.execute("DROP TABLE pg_temp.pgsoak_bills");
        }
    }

    private void writeRound(Handle handle, Map<String, String> statements, Map<String, Object> values) {
        Consumer<String> run = name ->
                handle.createUpdate(statements.get(name)).bindMap(values).execute();
        run.accept("orders");
        run.accept("payments");
        for (int part = 0; part < DELIVERY_PARTS; part++) {
            values.put("part", part);
            run.accept("deliveries");
        }
        run.accept("delivered");
        if (isSteady()) {
            run.accept("purge_history");
            for (int district = 1; district <= Scale.DISTRICTS; district++) {
                values.put("d", district);
                run.accept("purge_orders");
            }
        }
    }

    /** How many of the transactions it takes to leave the data as all of them would. */
    private double written(double transactions) {
        double orders = TURNOVERS * config.warehouses() * Scale.DISTRICTS * Scale.CUSTOMERS;
        double share = Math.max(
                config.weights().share(TransactionType.NEW_ORDER),
                config.weights().share(TransactionType.PAYMENT));
        return isSteady() ? Math.min(transactions, orders / share) : transactions;
    }

    private double[] warehouseShares(int clients) {
        double[] shares = new double[config.warehouses()];
        WarehouseRange range = WarehouseRange.of(shares.length, config.terminalCount(clients), Share.WHOLE);
        if (config.roams(range)) {
            Arrays.fill(shares, 1.0 / shares.length);
        } else {
            for (int terminal = 0; terminal < range.terminals(); terminal++) {
                shares[range.warehouseOf(terminal) - 1] += 1.0 / range.terminals();
            }
        }
        return shares;
    }

    private boolean isSteady() {
        return config.growth() == TpccConfig.Growth.STEADY;
    }

    /** Whole numbers that add up over the rounds. */
    private static int between(double from, double to, double each) {
        return (int) (Math.round(to * each) - Math.round(from * each));
    }
}
