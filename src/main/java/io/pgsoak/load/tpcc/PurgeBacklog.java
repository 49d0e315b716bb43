package io.pgsoak.load.tpcc;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * What the mix has added and upkeep has yet to take away, by warehouse and district. Counting arrivals holds the data
 * at whatever level a run finds it, without ever counting a table.
 */
final class PurgeBacklog {
    /** Rows that must have arrived in a warehouse before upkeep is worth a call: a sixth of a percent of its data. */
    private static final int WORTH_A_CALL = 100;

    /** Bounds one call, so that upkeep which has fallen behind does not hold its locks for long. */
    private static final int MAX_IN_A_DISTRICT = 100;

    /**
     * The backlog of a district wanders below its limit by about this many orders, so the limit lies that far above the
     * level that is to be held.
     */
    private static final int BACKLOG_SLACK = 10;

    /** For each warehouse: its districts' orders, their undelivered orders, and its history rows. */
    private static final int SLOTS = 2 * Scale.DISTRICTS + 1;

    /** The tables that upkeep deletes from, in the order in which it reports them. */
    static final List<String> TABLES = List.of("orders", "order_line", "history", "new_order");

    private final AtomicLongArray owed;
    private final AtomicLongArray deleted = new AtomicLongArray(TABLES.size());

    /** One call's work: orders to purge and to deliver for each district, and history rows to purge. */
    @SuppressWarnings("ArrayRecordComponent") // They are bound to the statement as they are.
    record Batch(int warehouse, int[] purge, int[] deliver, int history) {}

    PurgeBacklog(int warehouses) {
        owed = new AtomicLongArray(warehouses * SLOTS);
    }

    void orderEntered(int warehouse, int district) {
        owed.incrementAndGet(orders(warehouse, district - 1));
        owed.incrementAndGet(undelivered(warehouse, district - 1));
    }

    void paymentMade(int warehouse) {
        owed.incrementAndGet(history(warehouse));
    }

    void deliveryMade(int warehouse) {
        for (int i = 0; i < Scale.DISTRICTS; i++) {
            owed.decrementAndGet(undelivered(warehouse, i));
        }
    }

    /** A warehouse's next batch, if it is worth a call. It stays owed until it is settled. */
    Optional<Batch> due(int warehouse) {
        long arrived = owed.get(history(warehouse));
        for (int i = 0; i < Scale.DISTRICTS; i++) {
            arrived += owed.get(orders(warehouse, i));
        }
        if (arrived < WORTH_A_CALL) {
            return Optional.empty();
        }
        int[] purge = new int[Scale.DISTRICTS];
        int[] deliver = new int[Scale.DISTRICTS];
        for (int i = 0; i < Scale.DISTRICTS; i++) {
            purge[i] = (int) Math.min(MAX_IN_A_DISTRICT, owed.get(orders(warehouse, i)));
            deliver[i] =
                    (int) Math.max(0, Math.min(MAX_IN_A_DISTRICT, owed.get(undelivered(warehouse, i)) - BACKLOG_SLACK));
        }
        return Optional.of(new Batch(warehouse, purge, deliver, (int)
                Math.min(MAX_IN_A_DISTRICT * Scale.DISTRICTS, owed.get(history(warehouse)))));
    }

    void settle(Batch batch, long[] rowsByTable) {
        for (int i = 0; i < Scale.DISTRICTS; i++) {
            owed.addAndGet(orders(batch.warehouse, i), -batch.purge[i]);
            owed.addAndGet(undelivered(batch.warehouse, i), -batch.deliver[i]);
        }
        owed.addAndGet(history(batch.warehouse), -batch.history);
        for (int table = 0; table < TABLES.size(); table++) {
            deleted.addAndGet(table, rowsByTable[table]);
        }
    }

    Map<String, Long> takeDeleted() {
        return IntStream.range(0, TABLES.size())
                .boxed()
                .collect(Collectors.toMap(TABLES::get, table -> deleted.getAndSet(table, 0)));
    }

    private static int orders(int warehouse, int districtIndex) {
        return (warehouse - 1) * SLOTS + districtIndex;
    }

    private static int undelivered(int warehouse, int districtIndex) {
        return orders(warehouse, districtIndex) + Scale.DISTRICTS;
    }

    private static int history(int warehouse) {
        return warehouse * SLOTS - 1;
    }
}
