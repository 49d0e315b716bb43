package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Terminal;
import java.sql.SQLException;

/** Clause 2.5: a payment of 1.00 to 5,000.00, in 15% of cases by another warehouse's customer. */
record Payment(
        int warehouse, int district, int customerWarehouse, int customerDistrict, CustomerKey customer, int cents)
        implements Transaction {
    static Payment draw(TpccRandom tpccRandom, int warehouse) {
        int district = tpccRandom.district();
        boolean remote = tpccRandom.percent(15);
        return new Payment(
                warehouse,
                district,
                remote ? tpccRandom.remoteOr(warehouse, 100) : warehouse,
                remote ? tpccRandom.district() : district,
                CustomerKey.draw(tpccRandom),
                tpccRandom.between(100, 500_000));
    }

    @Override
    public Terminal.Outcome run(TpccAccess access, SharedState shared) throws SQLException {
        access.payment(this);
        shared.purgeBacklog().paymentMade(warehouse);
        return Terminal.Outcome.COMMITTED;
    }
}
