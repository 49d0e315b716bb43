package io.pgsoak.workload.tpcc.transaction;

import io.pgsoak.load.Terminal;
import java.sql.SQLException;

/** Clause 2.4: an order of 5 to 15 lines. One in a hundred names an item that does not exist, and is rolled back. */
@SuppressWarnings("ArrayRecordComponent") // They are bound to the statement as they are.
public record NewOrder(int warehouse, int district, int customer, int[] items, int[] suppliers, int[] quantities)
        implements Transaction {
    private static final int UNUSED_ITEM = Scale.ITEMS + 1;

    static NewOrder draw(Draws draws, int warehouse) {
        int lines = draws.between(5, 15);
        int[] items = new int[lines];
        int[] suppliers = new int[lines];
        int[] quantities = new int[lines];
        for (int line = 0; line < lines; line++) {
            items[line] = draws.item();
            suppliers[line] = draws.remoteOr(warehouse, 1);
            quantities[line] = draws.between(1, 10);
        }
        if (draws.percent(1)) {
            items[lines - 1] = UNUSED_ITEM;
        }
        return new NewOrder(warehouse, draws.district(), draws.customer(), items, suppliers, quantities);
    }

    @Override
    public Terminal.Outcome run(Access access, Books books) throws SQLException {
        int counter = (warehouse - 1) * Scale.DISTRICTS + district - 1;
        long highestWhenSent = books.ledger().highest(counter);
        long orderId = access.newOrder(this);
        if (orderId == Access.NO_ORDER) {
            return Terminal.Outcome.ROLLED_BACK;
        }
        books.arrears().orderEntered(warehouse, district);
        books.ledger().acknowledge(counter, highestWhenSent, orderId);
        return Terminal.Outcome.COMMITTED;
    }
}
