package io.pgsoak.workload.tpcc;

import static com.google.common.base.Preconditions.checkState;
import static java.util.Objects.requireNonNull;

import io.pgsoak.load.Terminal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Takes its warehouses in turn, and purges and delivers as much as has arrived in each. */
final class UpkeepTerminal implements Terminal {
    private final String schema;
    private final Arrears arrears;
    private final int[] warehouses;
    private int turn;
    private @Nullable PreparedStatement call;
    private Optional<Arrears.Batch> batch = Optional.empty();

    UpkeepTerminal(String schema, Arrears arrears, int[] warehouses) {
        this.schema = schema;
        this.arrears = arrears;
        this.warehouses = warehouses;
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        call = connection.prepareStatement("SELECT * FROM " + schema + ".tpcc_upkeep(?, ?, ?, ?)");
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
        PreparedStatement statement = requireNonNull(call);
        statement.setInt(1, work.warehouse());
        statement.setObject(2, work.purge());
        statement.setObject(3, work.deliver());
        statement.setInt(4, work.history());
        try (ResultSet rows = statement.executeQuery()) {
            checkState(rows.next());
            arrears.settle(work, rows);
        }
        return Outcome.COMMITTED;
    }
}
