package io.pgsoak.load.tpcc;

import io.pgsoak.load.workload.Terminal;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Optional;

/** Takes its warehouses in turn, and purges and delivers as much as has arrived in each. */
final class UpkeepTerminal implements Terminal {
    private final TpccAccess access;
    private final PurgeBacklog purgeBacklog;
    private final int[] warehouses;
    private int turn;
    private Optional<PurgeBacklog.Batch> batch = Optional.empty();

    UpkeepTerminal(TpccAccess access, PurgeBacklog purgeBacklog, int[] warehouses) {
        this.access = access;
        this.purgeBacklog = purgeBacklog;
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
            batch = purgeBacklog.due(warehouses[turn]);
            if (batch.isPresent()) {
                return 0;
            }
        }
        return NOTHING;
    }

    @Override
    public Outcome execute() throws SQLException {
        PurgeBacklog.Batch work = batch.orElseThrow();
        purgeBacklog.settle(work, access.upkeep(work));
        return Outcome.COMMITTED;
    }
}
