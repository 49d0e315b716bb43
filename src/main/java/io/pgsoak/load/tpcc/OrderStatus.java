package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Terminal;
import java.sql.SQLException;

/** Clause 2.6: a customer's last order. */
record OrderStatus(int warehouse, int district, CustomerKey customer) implements Transaction {
    @Override
    public Terminal.Outcome run(TpccAccess access, SharedState shared) throws SQLException {
        access.orderStatus(this);
        return Terminal.Outcome.COMMITTED;
    }
}
