package io.pgsoak.load.tpcc;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** Delivery (clause 2.7.4), and the upkeep that does away with old orders, statement by statement. */
final class DeliveryStatements {
    /** So often another client may take the oldest order first, before that counts as a conflict. */
    private static final int MAX_RACES = 1000;

    private DeliveryStatements() {}

    /** Returns how many districts had an order to deliver. */
    static int deliver(StatementSession server, Delivery delivery) throws SQLException {
        int delivered = 0;
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            delivered += deliverOldest(server, delivery.warehouse(), district, delivery.carrier()) ? 1 : 0;
        }
        return delivered;
    }

    static long[] keepUp(StatementSession server, PurgeBacklog.Batch batch) throws SQLException {
        int warehouse = batch.warehouse();
        long orders = 0;
        long lines = 0;
        long delivered = 0;
        server.show("begin_upkeep", warehouse);
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            int owed = batch.purge()[district - 1];
            List<Long> ids = owed == 0
                    ? List.of()
                    : server.all("oldest_delivered", row -> row.getLong(1), warehouse, district, owed);
            if (!ids.isEmpty()) {
                // Orders are delivered in turn, so these have consecutive ids.
                Object[] range = {warehouse, district, ids.get(0), ids.get(ids.size() - 1)};
                lines += server.change("purge_order_lines", range);
                orders += server.change("purge_orders", range);
            }
        }
        long history = server.change("purge_history", warehouse, batch.history(), warehouse);
        server.change("note_purge");
        // Last, since a Delivery may have to wait for these locks.
        for (int district = 1; district <= Scale.DISTRICTS; district++) {
            for (int owed = batch.deliver()[district - 1];
                    owed > 0 && deliverOldest(server, warehouse, district, 1);
                    owed--) {
                delivered++;
            }
        }
        return new long[] {orders, lines, history, delivered};
    }

    private static boolean deliverOldest(StatementSession server, int warehouse, int district, int carrier)
            throws SQLException {
        Optional<Long> taken = takeOldest(server, warehouse, district);
        if (taken.isEmpty()) {
            return false;
        }
        long id = taken.get();
        int customer = server.one("order_customer", row -> row.getInt(1), warehouse, district, id);
        server.change("set_carrier", carrier, warehouse, district, id);
        server.change("date_order_lines", warehouse, district, id);
        BigDecimal total = server.one("order_total", row -> row.getBigDecimal(1), warehouse, district, id);
        server.change("bill_customer", total, warehouse, district, customer);
        return true;
    }

    /** The DELETE waits for whoever is delivering that order, so none is delivered out of turn. */
    private static Optional<Long> takeOldest(StatementSession server, int warehouse, int district) throws SQLException {
        for (int race = 0; race < MAX_RACES; race++) {
            Optional<Long> oldest = server.find("oldest_new_order", row -> row.getLong(1), warehouse, district);
            if (oldest.isEmpty() || server.change("take_new_order", warehouse, district, oldest.get()) == 1) {
                return oldest;
            }
        }
        throw new SQLException("other clients kept delivering the oldest order first", "40001");
    }
}
