package io.pgsoak.workload.tpcc.transaction;

import io.pgsoak.load.Terminal;
import java.sql.SQLException;

/** Clause 2.6: a customer's last order. */
public record OrderStatus(int warehouse, int district, Customer customer) implements Transaction {
    @Override
    public Terminal.Outcome run(Access access, Books books) throws SQLException {
        access.orderStatus(this);
        return Terminal.Outcome.COMMITTED;
    }
}
