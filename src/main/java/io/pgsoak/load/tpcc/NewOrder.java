package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Terminal;
import java.sql.SQLException;

/** Clause 2.4: an order of 5 to 15 lines. One in a hundred names an item that does not exist, and is rolled back. */
@SuppressWarnings("ArrayRecordComponent") // They are bound to the statement as they are.
record NewOrder(int warehouse, int district, int customer, int[] items, int[] suppliers, int[] quantities)
        implements Transaction {
    private static final int UNUSED_ITEM = Scale.ITEMS + 1;

    static NewOrder draw(TpccRandom tpccRandom, int warehouse) {
        int lines = tpccRandom.between(5, 15);
        int[] items = new int[lines];
        int[] suppliers = new int[lines];
        int[] quantities = new int[lines];
        for (int line = 0; line < lines; line++) {
            items[line] = tpccRandom.item();
            suppliers[line] = tpccRandom.remoteOr(warehouse, 1);
            quantities[line] = tpccRandom.between(1, 10);
        }
        if (tpccRandom.percent(1)) {
            items[lines - 1] = UNUSED_ITEM;
        }
        return new NewOrder(warehouse, tpccRandom.district(), tpccRandom.customer(), items, suppliers, quantities);
    }

    @Override
    public Terminal.Outcome run(TpccAccess access, SharedState shared) throws SQLException {
        int counter = (warehouse - 1) * Scale.DISTRICTS + district - 1;
        long highestWhenSent = shared.ledger().highest(counter);
        long orderId = access.newOrder(this);
        if (orderId == TpccAccess.NO_ORDER) {
            return Terminal.Outcome.ROLLED_BACK;
        }
        shared.purgeBacklog().orderEntered(warehouse, district);
        shared.ledger().acknowledge(counter, highestWhenSent, orderId);
        return Terminal.Outcome.COMMITTED;
    }
}
