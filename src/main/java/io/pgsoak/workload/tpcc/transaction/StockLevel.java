package io.pgsoak.workload.tpcc.transaction;

import io.pgsoak.load.Terminal;
import java.sql.SQLException;

/** Clause 2.8: how many items of a district's last 20 orders are low in stock. */
public record StockLevel(int warehouse, int district, int threshold) implements Transaction {
    @Override
    public Terminal.Outcome run(Access access, Books books) throws SQLException {
        int unused = access.stockLevel(this);
        return Terminal.Outcome.COMMITTED;
    }
}
