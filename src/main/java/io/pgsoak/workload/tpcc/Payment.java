package io.pgsoak.workload.tpcc;

import java.sql.PreparedStatement;
import java.sql.SQLException;

/** Clause 2.5: a payment of 1.00 to 5,000.00, in 15% of cases by another warehouse's customer. */
final class Payment implements Transaction {
    @Override
    public String call(String schema) {
        return "SELECT * FROM " + schema + ".tpcc_payment(?, ?, ?, ?, ?, ?, ?)";
    }

    @Override
    public void bind(PreparedStatement call, Draws draws, int warehouse, int homeDistrict) throws SQLException {
        int district = draws.district();
        boolean remote = draws.percent(15);
        call.setInt(1, warehouse);
        call.setInt(2, district);
        call.setInt(3, remote ? draws.remoteOr(warehouse, 100) : warehouse);
        call.setInt(4, remote ? draws.district() : district);
        Transaction.bindCustomer(call, 5, draws);
        call.setInt(7, draws.between(100, 500_000));
    }

    @Override
    public void committed(Books books, int warehouse) {
        books.arrears().paymentMade(warehouse);
    }
}
