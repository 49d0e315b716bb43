package io.pgsoak.workload.tpcc;

import io.pgsoak.load.Terminal;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;

/** Clause 2.4: an order of 5 to 15 lines. One in a hundred names an item that does not exist, and is rolled back. */
final class NewOrder implements Transaction {
    private static final int UNUSED_ITEM = Tpcc.ITEMS + 1;

    private int district;
    private long highestWhenSent;
    private long orderId;

    @Override
    public String call(String schema) {
        return "CALL " + schema + ".tpcc_new_order(?, ?, ?, ?, ?, ?)";
    }

    @Override
    public void bind(PreparedStatement call, Draws draws, int warehouse, int homeDistrict) throws SQLException {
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
        call.setInt(1, warehouse);
        district = draws.district();
        call.setInt(2, district);
        call.setInt(3, draws.customer());
        call.setObject(4, items);
        call.setObject(5, suppliers);
        call.setObject(6, quantities);
    }

    @Override
    public void sending(Books books, int warehouse) {
        highestWhenSent = books.ledger().highest(counter(warehouse));
    }

    @Override
    public Terminal.Outcome outcome(ResultSet screen) throws SQLException {
        orderId = screen.getLong(2);
        return screen.getBoolean(1) ? Terminal.Outcome.COMMITTED : Terminal.Outcome.ROLLED_BACK;
    }

    @Override
    public void committed(Books books, int warehouse) {
        books.arrears().orderEntered(warehouse, district);
        books.ledger().acknowledge(counter(warehouse), highestWhenSent, orderId);
    }

    private int counter(int warehouse) {
        return (warehouse - 1) * Tpcc.DISTRICTS + district - 1;
    }
}
