package io.pgsoak.workload.tpcc.access;

import static java.util.Objects.requireNonNull;

import io.pgsoak.workload.tpcc.transaction.Access;
import io.pgsoak.workload.tpcc.transaction.Arrears;
import io.pgsoak.workload.tpcc.transaction.Delivery;
import io.pgsoak.workload.tpcc.transaction.NewOrder;
import io.pgsoak.workload.tpcc.transaction.OrderStatus;
import io.pgsoak.workload.tpcc.transaction.Payment;
import io.pgsoak.workload.tpcc.transaction.StockLevel;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each transaction as a dialogue of plain statements, row by row, as an application without routines would hold it. */
public final class Statements implements Access {
    private final Map<String, String> sql;
    private @Nullable Dialogue dialogue;

    /** Takes the statements of {@code statements.sql}, by name. */
    public Statements(Map<String, String> sql) {
        this.sql = sql;
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        dialogue = new Dialogue(connection, sql);
    }

    @Override
    public long newOrder(NewOrder order) throws SQLException {
        Dialogue server = requireNonNull(dialogue);
        return server.transact(() -> OrderEntry.enter(server, order));
    }

    @Override
    public void payment(Payment payment) throws SQLException {
        Dialogue server = requireNonNull(dialogue);
        server.transact(() -> Accounts.pay(server, payment));
    }

    @Override
    public void orderStatus(OrderStatus status) throws SQLException {
        Dialogue server = requireNonNull(dialogue);
        server.transact(() -> Accounts.showLastOrder(server, status));
    }

    @Override
    public void delivery(Delivery delivery) throws SQLException {
        Dialogue server = requireNonNull(dialogue);
        server.transact(() -> Dispatch.deliver(server, delivery));
    }

    @Override
    public int stockLevel(StockLevel level) throws SQLException {
        Dialogue server = requireNonNull(dialogue);
        return server.transact(() -> server.one(
                "low_stock",
                row -> row.getInt(1),
                level.warehouse(),
                level.threshold(),
                level.warehouse(),
                level.district()));
    }

    @Override
    public long[] upkeep(Arrears.Batch batch) throws SQLException {
        Dialogue server = requireNonNull(dialogue);
        return server.transact(() -> Dispatch.keepUp(server, batch));
    }
}
