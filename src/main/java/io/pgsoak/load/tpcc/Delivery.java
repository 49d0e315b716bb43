package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Terminal;
import java.sql.SQLException;

/**
 * Clause 2.7: delivers each district's oldest order. It runs at once, and is not queued as the specification has it.
 */
record Delivery(int warehouse, int carrier) implements Transaction {
    @Override
    public Terminal.Outcome run(TpccAccess access, SharedState shared) throws SQLException {
        access.delivery(this);
        shared.purgeBacklog().deliveryMade(warehouse);
        return Terminal.Outcome.COMMITTED;
    }
}
