package io.pgsoak.load.tpcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The population and each routine, on two warehouses of a real server. Tests leave the data consistent. */
class TpccTest {
    private static TestDatabase database;

    @BeforeAll
    static void load() throws InterruptedException {
        database = TestServer.shared().emptyDatabase();
        database.dataset().prepare(1, (stage, done) -> {});
        database.execute(
                "ALTER DATABASE " + database.address().database() + " SET search_path = pgsoak",
                "CREATE TABLE public.loaded AS SELECT "
                        + String.join(
                                ", ",
                                List.of(
                                        "(SELECT count(*) FROM pgsoak.orders) AS orders",
                                        "(SELECT count(*) FROM pgsoak.new_order) AS new_orders",
                                        "(SELECT count(*) FROM pgsoak.history) AS history",
                                        "(SELECT count(DISTINCT (o_w_id, o_d_id, o_c_id)) FROM pgsoak.orders) AS customers_with_orders")));
    }

    @AfterAll
    static void theDataIsStillConsistent() throws InterruptedException {
        assertThat(database.dataset().verify().failures()).isEmpty();
    }

    private static Map<String, Object> row(String sql) {
        return database.jdbi()
                .withHandle(handle -> handle.createQuery(sql).mapToMap().one());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT count(*) FROM district                                          | 20     | 20
            SELECT count(*) FROM customer                                          | 60000  | 60000
            SELECT count(*) FROM item                                              | 100000 | 100000
            SELECT count(*) FROM stock                                             | 200000 | 200000
            SELECT orders FROM public.loaded                                       | 60000  | 60000
            SELECT customers_with_orders FROM public.loaded                        | 60000  | 60000
            SELECT history FROM public.loaded                                      | 60000  | 60000
            SELECT new_orders FROM public.loaded                                   | 18000  | 18000
            SELECT count(*) FROM order_line                                        | 595000 | 605000
            SELECT count(*) FROM item WHERE i_data LIKE '%ORIGINAL%'               | 9500   | 10500
            SELECT count(*) FROM customer WHERE c_credit = 'BC'                    | 5600   | 6400
            SELECT count(DISTINCT (c_w_id, c_d_id, c_last)) FROM customer          | 20000  | 20000
            SELECT count(*) FROM customer WHERE c_zip !~ '^[0-9]{4}11111$'         | 0      | 0
            SELECT min(length(c_data)) FROM customer                               | 300    | 300
            SELECT (max(c_discount) * 10000)::int FROM customer                    | 4990   | 5000
            SELECT (min(i_price) * 100)::int FROM item                             | 100    | 102
            SELECT (max(i_price) * 100)::int FROM item                             | 9998   | 10000
            SELECT min(s_quantity) * 1000 + max(s_quantity) FROM stock             | 10100  | 10100
            SELECT extract(epoch FROM now() - max(c_since))::int FROM customer     | 0      | 3600
            SELECT n_live_tup FROM pg_stat_user_tables WHERE relname = 'item'      | 100000 | 100000
            """)
    void thePopulationIsTheSpecifications(String query, long least, long most) {
        assertThat(database.number(query)).isBetween(least, most);
    }

    @Test
    void newOrderTakesStockLineByLineAlsoForRepeatedAndRemoteItems() {
        database.execute("UPDATE stock SET s_quantity = 19 WHERE s_i_id IN (7, 8)");
        Map<String, Object> screen = row("CALL tpcc_new_order(1, 3, 5, '{8,7,7,7}', '{1,1,2,1}', '{9,10,4,6}')");

        assertThat(screen).containsEntry("valid", true).containsEntry("order_id", 3001L);
        // Item 7 at home: 19 - 10 is under 10, so it is topped up to 100, and 6 more leave 94.
        assertThat(
                        database.text(
                                "SELECT string_agg(concat_ws(' ', s_quantity, s_ytd, s_order_cnt, s_remote_cnt), ', ' ORDER BY s_i_id, s_w_id) FROM stock WHERE s_i_id IN (7, 8)"))
                .isEqualTo("94 16 2 0, 15 4 1 1, 10 9 1 0, 19 0 0 0");
        String lines =
                " FROM order_line JOIN item ON i_id = ol_i_id JOIN stock ON s_w_id = ol_supply_w_id AND s_i_id = i_id WHERE (ol_w_id, ol_d_id, ol_o_id) = (1, 3, 3001)";
        assertThat(database.text("SELECT string_agg(ol_i_id || 'x' || ol_quantity, ' ' ORDER BY ol_number)" + lines
                        + " AND ol_amount = ol_quantity * i_price AND ol_dist_info = s_dist_03"))
                .isEqualTo("8x9 7x10 7x4 7x6");
        BigDecimal factor = BigDecimal.ONE
                .subtract((BigDecimal) screen.get("discount"))
                .multiply(BigDecimal.ONE
                        .add((BigDecimal) screen.get("warehouse_tax"))
                        .add((BigDecimal) screen.get("district_tax")));
        assertThat((BigDecimal) screen.get("total"))
                .isCloseTo(
                        new BigDecimal(database.text("SELECT sum(ol_amount)" + lines)).multiply(factor),
                        within(new BigDecimal("0.005")));
        assertThat(database.number("SELECT o_all_local FROM orders WHERE (o_w_id, o_d_id, o_id) = (1, 3, 3001)"))
                .isZero();
        assertThat(row("SELECT order_id, items::text FROM tpcc_order_status(1, 3, 5, NULL)"))
                .containsOnly(entry("order_id", 3001L), entry("items", "{8,7,7,7}"));
    }

    @Test
    void anUnknownItemRollsBackWithOneTransactionIdAndNoTrace() {
        String state =
                "SELECT d_next_o_id + (SELECT s_ytd FROM stock WHERE s_w_id = 1 AND s_i_id = 9) FROM district WHERE (d_w_id, d_id) = (1, 4)";
        long before = database.number(state);
        Map<String, Object> screen = row("CALL tpcc_new_order(1, 4, 5, '{9,100001}', '{1,1}', '{1,1}')");

        assertThat(screen)
                .containsEntry("valid", false)
                .containsEntry("order_id", 3001L)
                .hasEntrySatisfying("last_name", name -> assertThat(name).isNotNull());
        assertThat(database.number(state)).isEqualTo(before);
        // Both rows were updated, by one and the same transaction: a subtransaction would have had an id of its own.
        assertThat(database.text("SELECT xmax FROM stock WHERE s_w_id = 1 AND s_i_id = 9"))
                .isNotEqualTo("0")
                .isEqualTo(database.text("SELECT xmax FROM district WHERE (d_w_id, d_id) = (1, 4)"));
    }

    @Test
    void paymentByNameChargesTheMiddleCustomerAndNotesBadCredit() {
        String name = database.text(
                "SELECT c_last FROM customer WHERE (c_w_id, c_d_id) = (2, 6) GROUP BY 1 HAVING count(*) = 4 LIMIT 1");
        long second = database.number("SELECT c_id FROM customer WHERE (c_w_id, c_d_id, c_last) = (2, 6, '" + name
                + "') ORDER BY c_first OFFSET 1 LIMIT 1");
        database.execute("UPDATE customer SET c_credit = 'BC' WHERE (c_w_id, c_d_id, c_id) = (2, 6, " + second + ")");
        Map<String, Object> screen = row("SELECT * FROM tpcc_payment(1, 2, 2, 6, NULL, '" + name + "', 123456)");

        assertThat(screen).containsEntry("customer_id", (int) second);
        assertThat((String) screen.get("customer_data"))
                .startsWith(second + " 6 2 2 1 1234.56 ")
                .hasSize(200);
        assertThat(
                        database.number(
                                "SELECT count(*) FROM history WHERE (h_w_id, h_d_id, h_c_w_id, h_c_d_id, h_amount) = (1, 2, 2, 6, 1234.56)"))
                .isEqualTo(1);
    }

    @Test
    void deliveryTakesEachDistrictsOldestOrderAndSkipsAnEmptyOne() {
        assertThat(database.text("SELECT tpcc_delivery(2, 7)")).isEqualTo("{" + "2101,".repeat(9) + "2101}");
        database.execute(
                "CALL tpcc_new_order(2, 9, 1, '{1}', '{2}', '{1}')",
                "SELECT tpcc_delivery(2, 7) FROM generate_series(1, 899)");
        assertThat(database.text("SELECT tpcc_delivery(2, 7)")).isEqualTo("{" + "NULL,".repeat(8) + "3001,NULL}");
    }

    @Test
    void stockLevelCountsDistinctLowItemsOfTheLastTwentyOrders() {
        long expected = database.number(
                "SELECT count(DISTINCT s_i_id) FROM order_line JOIN stock ON s_w_id = 1 AND s_i_id = ol_i_id WHERE (ol_w_id, ol_d_id) = (1, 10) AND ol_o_id BETWEEN 2981 AND 3000 AND s_quantity < 20");
        assertThat(database.number("SELECT tpcc_stock_level(1, 10, 20)"))
                .isPositive()
                .isEqualTo(expected);
    }

    @Test
    void columnsHoldAYearAtAMillionTransactionsASecond() {
        database.jdbi().useHandle(handle -> {
            handle.begin();
            handle.execute("UPDATE district SET d_next_o_id = 3e13, d_ytd = 1e17; UPDATE warehouse SET w_ytd = 1e17");
            handle.execute("UPDATE stock SET s_ytd = 3e15, s_order_cnt = 3e14, s_remote_cnt = 3e14 WHERE s_i_id = 2");
            handle.execute(
                    "UPDATE customer SET c_balance = -1e17, c_ytd_payment = 1e17, c_payment_cnt = 3e13, c_delivery_cnt = 3e13 WHERE c_id = 2");
            assertThat(handle.createQuery("CALL tpcc_new_order(1, 1, 2, '{2}', '{2}', '{10}')")
                            .map((screen, context) -> screen.getLong("order_id"))
                            .one())
                    .isEqualTo(30_000_000_000_000L);
            assertThat(handle.createQuery("SELECT balance FROM tpcc_payment(1, 1, 1, 1, 2, NULL, 500000)")
                            .mapTo(String.class)
                            .one())
                    .isEqualTo("-100000000000005000.00");
            handle.rollback();
        });
    }
}
