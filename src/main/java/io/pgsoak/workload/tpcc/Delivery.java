package io.pgsoak.workload.tpcc;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/**
 * Clause 2.7: delivers each district's oldest order. It runs at once, and is not queued as the specification has it.
 */
final class Delivery implements Transaction {
    @Override
    public String call(String schema) {
        return "SELECT * FROM " + schema + ".tpcc_delivery(?, ?)";
    }

    @Override
    public void bind(PreparedStatement call, Draws draws, int warehouse, int homeDistrict) throws SQLException {
        call.setInt(1, warehouse);
        call.setInt(2, draws.between(1, 10));
    }

    @Override
    public void committed(Books books, int warehouse) {
        books.arrears().deliveryMade(warehouse);
    }
}
