package io.pgsoak.workload.tpcc.transaction;

import io.pgsoak.load.Terminal;
import java.sql.SQLException;

/** Clause 2.5: a payment of 1.00 to 5,000.00, in 15% of cases by another warehouse's customer. */
public record Payment(
        int warehouse, int district, int customerWarehouse, int customerDistrict, Customer customer, int cents)
        implements Transaction {
    static Payment draw(Draws draws, int warehouse) {
        int district = draws.district();
        boolean remote = draws.percent(15);
        return new Payment(
                warehouse,
                district,
                remote ? draws.remoteOr(warehouse, 100) : warehouse,
                remote ? draws.district() : district,
                Customer.draw(draws),
                draws.between(100, 500_000));
    }

    @Override
    public Terminal.Outcome run(Access access, Books books) throws SQLException {
        access.payment(this);
        books.arrears().paymentMade(warehouse);
        return Terminal.Outcome.COMMITTED;
    }
}
