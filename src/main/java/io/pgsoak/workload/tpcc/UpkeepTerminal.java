package io.pgsoak.workload.tpcc;

import io.pgsoak.load.Terminal;
import io.pgsoak.workload.tpcc.transaction.Access;
import io.pgsoak.workload.tpcc.transaction.Arrears;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Takes its warehouses in turn, and purges and delivers as much as has arrived in each. */
final class UpkeepTerminal implements Terminal {
    private final Access access;
    private final Arrears arrears;
    private final int[] warehouses;
    private int turn;
    private Optional<Arrears.Batch> batch = Optional.empty();

    UpkeepTerminal(Access access, Arrears arrears, int[] warehouses) {
        this.access = access;
        this.arrears = arrears;
        this.warehouses = warehouses;
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        access.attach(connection);
    }

    @Override
    public int next() {
        for (int tried = 0; tried < warehouses.length; tried++) {
            turn = (turn + 1) % warehouses.length;
            batch = arrears.due(warehouses[turn]);
            if (batch.isPresent()) {
                return 0;
            }
        }
        return NOTHING;
    }

    @Override
    public Outcome execute() throws SQLException {
        Arrears.Batch work = batch.orElseThrow();
        arrears.settle(work, access.upkeep(work));
        return Outcome.COMMITTED;
    }
}
