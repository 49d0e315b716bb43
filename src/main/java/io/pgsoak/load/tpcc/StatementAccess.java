package io.pgsoak.load.tpcc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Each transaction as a dialogue of plain statements, row by row, as an application without routines would hold it. */
final class StatementAccess implements TpccAccess {
    private final Map<String, String> sql;
    private @Nullable StatementSession session;

    /** Takes the statements of {@code statements.sql}, by name. */
    StatementAccess(Map<String, String> sql) {
        this.sql = sql;
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        session = new StatementSession(connection, sql);
    }

    @Override
    public long newOrder(NewOrder order) throws SQLException {
        StatementSession server = requireNonNull(session);
        return server.transact(() -> NewOrderStatements.enter(server, order));
    }

    @Override
    public void payment(Payment payment) throws SQLException {
        StatementSession server = requireNonNull(session);
        server.transact(() -> PaymentStatements.pay(server, payment));
    }

    @Override
    public void orderStatus(OrderStatus status) throws SQLException {
        StatementSession server = requireNonNull(session);
        server.transact(() -> PaymentStatements.showLastOrder(server, status));
    }

    @Override
    public void delivery(Delivery delivery) throws SQLException {
        StatementSession server = requireNonNull(session);
        server.transact(() -> DeliveryStatements.deliver(server, delivery));
    }

    @Override
    public int stockLevel(StockLevel level) throws SQLException {
        StatementSession server = requireNonNull(session);
        return server.transact(() -> server.one(
                "low_stock",
                row -> row.getInt(1),
                level.warehouse(),
                level.threshold(),
                level.warehouse(),
                level.district()));
    }

    @Override
    public long[] upkeep(PurgeBacklog.Batch batch) throws SQLException {
        StatementSession server = requireNonNull(session);
        return server.transact(() -> DeliveryStatements.keepUp(server, batch));
    }
}
