package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Terminal;
import java.sql.SQLException;

/** Clause 2.8: how many items of a district's last 20 orders are low in stock. */
record StockLevel(int warehouse, int district, int threshold) implements Transaction {
    @Override
    public Terminal.Outcome run(TpccAccess access, SharedState shared) throws SQLException {
        int unused = access.stockLevel(this);
        return Terminal.Outcome.COMMITTED;
    }
}
