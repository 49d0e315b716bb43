package io.pgsoak.load.tpcc;

import java.math.BigDecimal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** New-Order, statement by statement (clause 2.4.2). */
final class NewOrderStatements {
    /** The place of {@code s_dist_01} in a row of stock, less one. */
    private static final int BEFORE_DISTRICTS = 2;

    private NewOrderStatements() {}

    static long enter(StatementSession server, NewOrder order) throws SQLException {
        int warehouse = order.warehouse();
        int district = order.district();
        long id = server.one("lock_district", row -> row.getLong(2), warehouse, district);
        server.show("customer_terms", warehouse, district, order.customer());
        server.change("take_order_id", warehouse, district);
        int allLocal = Arrays.stream(order.suppliers()).allMatch(supplier -> supplier == warehouse) ? 1 : 0;
        server.change("add_order", id, district, warehouse, order.customer(), order.items().length, allLocal);
        server.change("add_new_order", id, district, warehouse);

        List<List<Object>> taken = new ArrayList<>();
        List<List<Object>> lines = new ArrayList<>();
        for (int line : inOrderOfLocking(order)) {
            int item = order.items()[line];
            int supplier = order.suppliers()[line];
            int quantity = order.quantities()[line];
            Optional<BigDecimal> price = server.find("item", row -> row.getBigDecimal(1), item);
            if (price.isEmpty()) {
                // The lines so far are written first: the rollback is meant to have work to undo.
                write(server, taken, lines);
                server.rollBack();
                return TpccAccess.NO_ORDER;
            }
            String note = server.one("lock_stock", row -> row.getString(BEFORE_DISTRICTS + district), supplier, item);
            BigDecimal amount = price.get().multiply(BigDecimal.valueOf(quantity));
            taken.add(List.of(quantity, quantity, supplier == warehouse ? 0 : 1, supplier, item));
            lines.add(List.of(id, district, warehouse, line + 1, item, supplier, quantity, amount, note));
        }
        write(server, taken, lines);
        return id;
    }

    private static void write(StatementSession server, List<List<Object>> taken, List<List<Object>> lines)
            throws SQLException {
        server.changeEach("take_stock", taken);
        server.changeEach("add_order_line", lines);
    }

    /** By warehouse and item, so that two orders cannot deadlock. */
    private static List<Integer> inOrderOfLocking(NewOrder order) {
        return IntStream.range(0, order.items().length)
                .boxed()
                .sorted(Comparator.<Integer>comparingInt(line -> order.suppliers()[line])
                        .thenComparingInt(line -> order.items()[line]))
                .toList();
    }
}
