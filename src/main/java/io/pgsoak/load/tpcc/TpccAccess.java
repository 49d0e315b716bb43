package io.pgsoak.load.tpcc;

import java.sql.Connection;
import java.sql.SQLException;

/** A way to have the server do the transactions. Each call is one whole transaction. For one thread. */
interface TpccAccess {
    /** What {@link #newOrder} answers for an order that was rolled back. */
    long NO_ORDER = -1;

    /** Prepares for a new connection. */
    void attach(Connection connection) throws SQLException;

    /** Returns the order's id. */
    long newOrder(NewOrder order) throws SQLException;

    void payment(Payment payment) throws SQLException;

    void orderStatus(OrderStatus status) throws SQLException;

    void delivery(Delivery delivery) throws SQLException;

    /** Returns how many items are low in stock. */
    int stockLevel(StockLevel level) throws SQLException;

    /** Returns the rows that it deleted from each of {@link PurgeBacklog#TABLES}. */
    long[] upkeep(PurgeBacklog.Batch batch) throws SQLException;
}
