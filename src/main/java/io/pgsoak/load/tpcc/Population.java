package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Workload;
import io.pgsoak.postgres.BinaryCopy;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The initial rows (clause 4.3.3.1). Each step has a generator of its own, so a seed gives the same rows in any order.
 */
final class Population {
    private static final int FIRST_UNDELIVERED = 2101;

    private final String schema;
    private final long seed;
    private final Instant now = Instant.now();

    @FunctionalInterface
    private interface Part {
        void write(Connection connection, TpccRandom tpccRandom) throws SQLException;
    }

    Population(String schema, long seed) {
        this.schema = schema;
        this.seed = seed;
    }

    /** The weights are megabytes, roughly. */
    List<Workload.Step> steps(int warehouses) {
        List<Workload.Step> steps = new ArrayList<>();
        steps.add(step("item", 10, this::items));
        for (int warehouse = 1; warehouse <= warehouses; warehouse++) {
            int w = warehouse;
            steps.add(step("stock " + w, 35, (connection, tpccRandom) -> stock(connection, tpccRandom, w)));
            steps.add(step("orders " + w, 30, (connection, tpccRandom) -> orders(connection, tpccRandom, w)));
            steps.add(step("customers " + w, 20, (connection, tpccRandom) -> {
                warehouse(connection, tpccRandom, w);
                customers(connection, tpccRandom, w);
                history(connection, tpccRandom, w);
            }));
        }
        return steps;
    }

    private Workload.Step step(String name, long weight, Part part) {
        return new Workload.Step(name, weight, connection -> {
            SplittableRandom random = new SplittableRandom(seed + name.hashCode()).split();
            part.write(connection, new TpccRandom(random, TpccRandom.Skew.forLoad(seed), 1));
        });
    }

    private void items(Connection connection, TpccRandom tpccRandom) throws SQLException {
        BinaryCopy copy = copy(connection, "item", 5);
        for (int item = 1; item <= Scale.ITEMS; item++) {
            copy.row()
                    .int4(item)
                    .int4(tpccRandom.between(1, 10_000))
                    .text(tpccRandom.alphanumeric(14, 24))
                    .decimal(tpccRandom.between(100, 10_000), 2)
                    .text(tpccRandom.productData());
        }
        copy.finish();
    }

    private void warehouse(Connection connection, TpccRandom tpccRandom, int warehouse) throws SQLException {
        BinaryCopy copy = copy(connection, "warehouse", 9);
        address(copy.row().int4(warehouse).text(tpccRandom.alphanumeric(6, 10)), tpccRandom)
                .decimal(tpccRandom.between(0, 2000), 4)
                .decimal(300_000, 0);
        copy.finish();

        copy = copy(connection, "district", 11);
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            copy.row().int4(district).int4(warehouse).int8(Scale.CUSTOMERS + 1).text(tpccRandom.alphanumeric(6, 10));
            address(copy, tpccRandom).decimal(tpccRandom.between(0, 2000), 4).decimal(30_000, 0);
        }
        copy.finish();
    }

    private void stock(Connection connection, TpccRandom tpccRandom, int warehouse) throws SQLException {
        BinaryCopy copy = copy(connection, "stock", 17);
        for (int item = 1; item <= Scale.ITEMS; item++) {
            copy.row().int4(item).int4(warehouse).int8(0).int8(0).int8(0).int4(tpccRandom.between(10, 100));
            for (int district = 1; district <= Scale.DISTRICTS; district++) {
                copy.text(tpccRandom.alphanumeric(24, 24));
            }
            copy.text(tpccRandom.productData());
        }
        copy.finish();
    }

    private void customers(Connection connection, TpccRandom tpccRandom, int warehouse) throws SQLException {
        BinaryCopy copy = copy(connection, "customer", 21);
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            for (int customer = 1; customer <= Scale.CUSTOMERS; customer++) {
                copy.row()
                        .timestamp(now)
                        .int8(1)
                        .int8(0)
                        .int4(customer)
                        .int4(district)
                        .int4(warehouse);
                copy.text(tpccRandom.alphanumeric(8, 16))
                        .text("OE")
                        .text(customer <= 1000 ? TpccRandom.lastName(customer - 1) : tpccRandom.lastName());
                address(copy, tpccRandom).text(tpccRandom.digits(16)).text(tpccRandom.percent(10) ? "BC" : "GC");
                copy.decimal(50_000, 0)
                        .decimal(tpccRandom.between(0, 5000), 4)
                        .decimal(-10, 0)
                        .decimal(10, 0)
                        .text(tpccRandom.alphanumeric(300, 500));
            }
        }
        copy.finish();
    }

    private void history(Connection connection, TpccRandom tpccRandom, int warehouse) throws SQLException {
        BinaryCopy copy = copy(connection, "history", 8);
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            for (int customer = 1; customer <= Scale.CUSTOMERS; customer++) {
                // No two at one time: their index would merge them, and then grow as they are replaced by real ones.
                copy.row()
                        .timestamp(now.plusNanos(1000L * (district * Scale.CUSTOMERS + customer)))
                        .int4(customer)
                        .int4(district)
                        .int4(warehouse)
                        .int4(district)
                        .int4(warehouse)
                        .decimal(10, 0)
                        .text(tpccRandom.alphanumeric(12, 24));
            }
        }
        copy.finish();
    }

    private void orders(Connection connection, TpccRandom tpccRandom, int warehouse) throws SQLException {
        int[][] lineCounts = new int[Scale.DISTRICTS + 1][Scale.CUSTOMERS + 1];
        BinaryCopy copy = copy(connection, "orders", 8);
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            int[] customers = tpccRandom.permutation(Scale.CUSTOMERS);
            for (int order = 1; order <= Scale.CUSTOMERS; order++) {
                lineCounts[district][order] = tpccRandom.between(5, 15);
                copy.row()
                        .int8(order)
                        .timestamp(now)
                        .int4(district)
                        .int4(warehouse)
                        .int4(customers[order - 1]);
                (order < FIRST_UNDELIVERED ? copy.int4(tpccRandom.between(1, 10)) : copy.none())
                        .int4(lineCounts[district][order])
                        .int4(1);
            }
        }
        copy.finish();

        copy = copy(connection, "order_line", 10);
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            for (int order = 1; order <= Scale.CUSTOMERS; order++) {
                boolean delivered = order < FIRST_UNDELIVERED;
                for (int line = 1; line <= lineCounts[district][order]; line++) {
                    copy.row().int8(order);
                    (delivered ? copy.timestamp(now) : copy.none())
                            .int4(district)
                            .int4(warehouse)
                            .int4(line);
                    copy.int4(tpccRandom.between(1, Scale.ITEMS))
                            .int4(warehouse)
                            .int4(5)
                            .decimal(delivered ? 0 : tpccRandom.between(1, 999_999), 2)
                            .text(tpccRandom.alphanumeric(24, 24));
                }
            }
        }
        copy.finish();

        copy = copy(connection, "new_order", 3);
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            for (int order = FIRST_UNDELIVERED; order <= Scale.CUSTOMERS; order++) {
                copy.row().int8(order).int4(district).int4(warehouse);
            }
        }
        copy.finish();
    }

    private static BinaryCopy address(BinaryCopy copy, TpccRandom tpccRandom) {
        return copy.text(tpccRandom.alphanumeric(10, 20))
                .text(tpccRandom.alphanumeric(10, 20))
                .text(tpccRandom.alphanumeric(10, 20))
                .text(tpccRandom.letters(2))
                .text(tpccRandom.zip());
    }

    private BinaryCopy copy(Connection connection, String table, int columns) throws SQLException {
        return new BinaryCopy(connection, schema + "." + table, columns);
    }
}
