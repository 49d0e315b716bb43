package io.pgsoak.load.tpcc;

import com.google.common.base.Joiner;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Payment and Order-Status, statement by statement (clauses 2.5.2 and 2.6.2). Each returns its customer's id. */
final class PaymentStatements {
    private static final int MAX_DATA = 500;

    private PaymentStatements() {}

    static int pay(StatementSession server, Payment payment) throws SQLException {
        int warehouse = payment.warehouse();
        int district = payment.district();
        BigDecimal amount = BigDecimal.valueOf(payment.cents(), 2);
        server.change("credit_district", amount, warehouse, district);
        String districtName = server.one("district_address", row -> row.getString(1), warehouse, district);
        server.change("credit_warehouse", amount, warehouse);
        String warehouseName = server.one("warehouse_address", row -> row.getString(1), warehouse);

        int home = payment.customerWarehouse();
        int homeDistrict = payment.customerDistrict();
        int id = identify(server, home, homeDistrict, payment.customer());
        if (server.one("lock_customer", row -> row.getString(1), home, homeDistrict, id)
                .equals("BC")) {
            String before = server.one("customer_data", row -> row.getString(1), home, homeDistrict, id);
            String data = Joiner.on(' ').join(id, homeDistrict, home, district, warehouse, amount, before);
            String kept = data.substring(0, Math.min(MAX_DATA, data.length()));
            server.change("debit_bad_customer", amount, amount, kept, home, homeDistrict, id);
        } else {
            server.change("debit_customer", amount, amount, home, homeDistrict, id);
        }
        String names = warehouseName + "    " + districtName;
        server.change("add_history", id, homeDistrict, home, district, warehouse, amount, names);
        return id;
    }

    static int showLastOrder(StatementSession server, OrderStatus status) throws SQLException {
        int warehouse = status.warehouse();
        int district = status.district();
        int id = identify(server, warehouse, district, status.customer());
        server.show("customer_balance", warehouse, district, id);
        // Upkeep may have purged the order, or do so between these two statements.
        Optional<Long> order = server.find("last_order", row -> row.getLong(1), warehouse, district, id);
        if (order.isPresent()) {
            server.all("order_lines", row -> row.getInt(1), warehouse, district, order.get());
        }
        return id;
    }

    /** Of the customers with a last name, sorted by first name, the middle one. */
    private static int identify(StatementSession server, int warehouse, int district, CustomerKey customer)
            throws SQLException {
        String lastName = customer.lastName();
        if (lastName == null) {
            return customer.id();
        }
        List<Integer> ids = server.all("customers_named", row -> row.getInt(1), warehouse, district, lastName);
        if (ids.isEmpty()) {
            throw StatementSession.missing("customers_named");
        }
        return ids.get((ids.size() - 1) / 2);
    }
}
