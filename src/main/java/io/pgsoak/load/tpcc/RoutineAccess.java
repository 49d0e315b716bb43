package io.pgsoak.load.tpcc;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;

/** Each transaction as one prepared call of its routine, in one round trip. */
final class RoutineAccess implements TpccAccess {
    private record Calls(
            PreparedStatement newOrder,
            PreparedStatement payment,
            PreparedStatement orderStatus,
            PreparedStatement delivery,
            PreparedStatement stockLevel,
            PreparedStatement upkeep) {}

    private final String schema;
    private @Nullable Calls calls;

    private final boolean distributed;

    /** Takes a name that is already quoted, and whether the routines are those for Citus. */
    RoutineAccess(String schema, boolean distributed) {
        this.distributed = distributed;
        this.schema = schema;
    }

    @Override
    public void attach(Connection connection) throws SQLException {
        if (!distributed) {
            pinPlans(connection);
        }
        String from = "SELECT * FROM " + schema;
        calls = new Calls(
                connection.prepareStatement(
                        (distributed ? from : "CALL " + schema) + ".tpcc_new_order(?, ?, ?, ?, ?, ?)"),
                connection.prepareStatement(from + ".tpcc_payment(?, ?, ?, ?, ?, ?, ?)"),
                connection.prepareStatement(from + ".tpcc_order_status(?, ?, ?, ?)"),
                connection.prepareStatement(from + ".tpcc_delivery(?, ?)"),
                connection.prepareStatement(from + ".tpcc_stock_level(?, ?, ?)"),
                connection.prepareStatement(from + ".tpcc_upkeep(?, ?, ?, ?)"));
    }

    @Override
    public long newOrder(NewOrder order) throws SQLException {
        PreparedStatement call = requireNonNull(calls).newOrder;
        call.setInt(1, order.warehouse());
        call.setInt(2, order.district());
        call.setInt(3, order.customer());
        call.setObject(4, order.items());
        call.setObject(5, order.suppliers());
        call.setObject(6, order.quantities());
        try (ResultSet screen = send(call)) {
            return screen.getBoolean(1) ? screen.getLong(2) : NO_ORDER;
        }
    }

    @Override
    public void payment(Payment payment) throws SQLException {
        PreparedStatement call = requireNonNull(calls).payment;
        call.setInt(1, payment.warehouse());
        call.setInt(2, payment.district());
        call.setInt(3, payment.customerWarehouse());
        call.setInt(4, payment.customerDistrict());
        bind(call, 5, payment.customer());
        call.setInt(7, payment.cents());
        send(call).close();
    }

    @Override
    public void orderStatus(OrderStatus status) throws SQLException {
        PreparedStatement call = requireNonNull(calls).orderStatus;
        call.setInt(1, status.warehouse());
        call.setInt(2, status.district());
        bind(call, 3, status.customer());
        send(call).close();
    }

    @Override
    public void delivery(Delivery delivery) throws SQLException {
        PreparedStatement call = requireNonNull(calls).delivery;
        call.setInt(1, delivery.warehouse());
        call.setInt(2, delivery.carrier());
        send(call).close();
    }

    @Override
    public int stockLevel(StockLevel level) throws SQLException {
        PreparedStatement call = requireNonNull(calls).stockLevel;
        call.setInt(1, level.warehouse());
        call.setInt(2, level.district());
        call.setInt(3, level.threshold());
        try (ResultSet screen = send(call)) {
            return screen.getInt(1);
        }
    }

    @Override
    public long[] upkeep(PurgeBacklog.Batch batch) throws SQLException {
        PreparedStatement call = requireNonNull(calls).upkeep;
        call.setInt(1, batch.warehouse());
        call.setObject(2, batch.purge());
        call.setObject(3, batch.deliver());
        call.setInt(4, batch.history());
        try (ResultSet rows = send(call)) {
            return new long[] {rows.getLong(1), rows.getLong(2), rows.getLong(3), rows.getLong(4)};
        }
    }

    /** Behind a pooler the process is another than the login named, and the session is not this client's to change. */
    private void pinPlans(Connection connection) throws SQLException {
        try (PreparedStatement pin =
                connection.prepareStatement("SELECT " + schema + ".tpcc_pin_plans(false) WHERE pg_backend_pid() = ?")) {
            pin.setInt(1, connection.unwrap(PGConnection.class).getBackendPID());
            pin.execute();
        }
    }

    /** An id and a last name, one of them null. */
    private static void bind(PreparedStatement call, int firstIndex, CustomerKey customer) throws SQLException {
        if (customer.lastName() == null) {
            call.setInt(firstIndex, customer.id());
        } else {
            call.setNull(firstIndex, Types.INTEGER);
        }
        call.setString(firstIndex + 1, customer.lastName());
    }

    private static ResultSet send(PreparedStatement call) throws SQLException {
        ResultSet screen = call.executeQuery();
        if (!screen.next()) {
            screen.close();
            throw new SQLException("the routine returned no row");
        }
        return screen;
    }
}
