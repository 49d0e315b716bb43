package io.pgsoak.workload.tpcc;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Clause 2.6: a customer's last order. */
final class OrderStatus implements Transaction {
    @Override
    public String call(String schema) {
        return "SELECT * FROM " + schema + ".tpcc_order_status(?, ?, ?, ?)";
    }

    @Override
    public void bind(PreparedStatement call, Draws draws, int warehouse, int homeDistrict) throws SQLException {
        call.setInt(1, warehouse);
        call.setInt(2, draws.district());
        Transaction.bindCustomer(call, 3, draws);
    }
}
