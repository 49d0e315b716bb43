package io.pgsoak.workload.tpcc;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Clause 2.8: how many items of a district's last 20 orders are low in stock. */
final class StockLevel implements Transaction {
    @Override
    public String call(String schema) {
        return "SELECT * FROM " + schema + ".tpcc_stock_level(?, ?, ?)";
    }

    @Override
    public void bind(PreparedStatement call, Draws draws, int warehouse, int homeDistrict) throws SQLException {
        call.setInt(1, warehouse);
        call.setInt(2, homeDistrict);
        call.setInt(3, draws.between(10, 20));
    }
}
