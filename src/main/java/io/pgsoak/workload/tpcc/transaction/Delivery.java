package io.pgsoak.workload.tpcc.transaction;

import io.pgsoak.load.Terminal;
import java.sql.SQLException;

/**
 * Clause 2.7: delivers each district's oldest order. It runs at once, and is not queued as the specification has it.
 */
public record Delivery(int warehouse, int carrier) implements Transaction {
    @Override
    public Terminal.Outcome run(Access access, Books books) throws SQLException {
        access.delivery(this);
        books.arrears().deliveryMade(warehouse);
        return Terminal.Outcome.COMMITTED;
    }
}
