package io.pgsoak.load.tpcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.load.workload.CounterLedger;
import io.pgsoak.postgres.SqlStates;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The mode without routines, beside the one with them. */
class StatementsTest {
    private static final String PLAIN = "workload.storedProcedures=false";
    private static final String ROUTINES = "SELECT count(*) FROM pg_proc WHERE pronamespace = 'pgsoak'::regnamespace";

    /** Runs seeded transactions and an upkeep, and returns what they answered and the rows that they wrote, less times. */
    private static List<String> effects(TestDatabase database, int warehouses, String mode) throws SQLException {
        String loaded = database.text("SELECT pg_current_xact_id()::text");
        TpccAccess access = new Tpcc(Configs.of(mode)).access().get();
        TpccRandom tpccRandom = new TpccRandom(new SplittableRandom(5), TpccRandom.Skew.forRun(1), warehouses);
        Weights weights = TpccConfig.of(Configs.of()).weights();
        List<String> effects = new ArrayList<>();
        try (Connection connection = database.database().connect("test")) {
            access.attach(connection);
            Transaction.SharedState shared =
                    new Transaction.SharedState(new PurgeBacklog(warehouses), new CounterLedger(10 * warehouses, ""));
            for (int turn = 0; turn < 150; turn++) {
                effects.add(weights.draw(tpccRandom)
                        .draw(tpccRandom, tpccRandom.warehouse(), 1)
                        .run(access, shared)
                        .name());
            }
            int[] home = {1, 1, 1};
            int[] tens = {10, 10, 10};
            assertThat(access.newOrder(new NewOrder(1, 2, 3, new int[] {9, Scale.ITEMS + 1, 7}, home, tens)))
                    .isEqualTo(TpccAccess.NO_ORDER);
            effects.add("an item twice: " + access.newOrder(new NewOrder(1, 2, 3, new int[] {9, 7, 9}, home, tens)));
            effects.add("low: " + access.stockLevel(new StockLevel(1, 2, 20)));
            int[] some = {3, 0, 1, 2, 0, 0, 5, 1, 1, 2};
            effects.add(Arrays.toString(access.upkeep(new PurgeBacklog.Batch(1, some, some, 40))));
        }
        for (String table :
                List.of("warehouse", "district", "customer", "history", "orders", "new_order", "order_line", "stock")) {
            effects.add(database.text("SELECT concat_ws(' ', '" + table
                    + "', count(*), sum(hashtext(regexp_replace(t::text, '\"\\d{4}-[^\"]*\"', 'a time', 'g')))"
                    + " FILTER (WHERE age(xmin) < age('" + loaded + "'::xid))) FROM pgsoak." + table + " t"));
        }
        effects.add(database.text("SELECT purged::text FROM pgsoak.pgsoak_dataset"));
        return effects;
    }

    @Test
    void bothModesDoTheSameToTheSameData() throws Exception {
        List<String> called = effects(TestServer.shared().loadedDatabase(), 1, "workload.storedProcedures=true");
        assertThat(called)
                .filteredOn(effect -> effect.matches("[a-z_]+ \\d+ -?\\d+"))
                .as("tables that were written")
                .hasSize(8);
        assertThat(effects(TestServer.shared().loadedDatabase(), 1, PLAIN)).isEqualTo(called);
    }

    @Test
    @Tag("long")
    void theyDoSoAcrossWarehousesAndOnDataThatTheOtherLoaded() throws Exception {
        TestDatabase plain = TestServer.shared().emptyDatabase();
        TestDatabase called = TestServer.shared().emptyDatabase();
        for (TestDatabase database : List.of(plain, called)) {
            database.dataset(PLAIN, "workload.loadWorkers=3").prepare(1, (stage, done) -> {});
        }
        assertThat(plain.number(ROUTINES)).isZero();
        assertThat(called.dataset().prepare(1, (stage, done) -> {}).loadedNow()).isFalse();
        assertThat(called.dataset(PLAIN).prepare(1, (stage, done) -> {}).loadedNow())
                .isFalse();
        assertThat(effects(plain, 2, PLAIN)).isEqualTo(effects(called, 2, "workload.storedProcedures=true"));
    }

    @ParameterizedTest
    @Tag("long")
    @CsvSource({"read_committed, 4", "repeatable_read, 2"})
    void aLoadWithoutRoutinesRetriesConflictsKeepsUpAndStaysConsistent(
            String isolation, int clients, @TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute(
                database.text(
                        "SELECT 'DROP ROUTINE ' || string_agg(oid::regprocedure::text, ', ') FROM pg_proc WHERE pronamespace = 'pgsoak'::regnamespace"));
        try (LiveSoak soak = new LiveSoak(
                directory,
                "target.url=" + database.url(),
                PLAIN,
                "workload.clients=" + clients,
                "workload.rate=null",
                "workload.weights.delivery=10",
                "workload.isolation=" + isolation,
                "workload.transactions=1200")) {
            Summary summary = soak.awaitEnd();
            assertThat(summary.errors()).isZero();
            assertThat(summary.retries() > 0).as("conflicts").isEqualTo(isolation.equals("repeatable_read"));
            assertThat(summary.upkeep().errors()).isZero();
            assertThat(summary.consistency().consistent()).isTrue();
            assertThat(database.number("SELECT sum(d_next_o_id - 3001) FROM pgsoak.district"))
                    .isEqualTo(summary.committedNewOrders());
        }
        assertThat(database.number("SELECT min(o_id) FROM pgsoak.orders")).isGreaterThan(1);
        assertThat(database.number(ROUTINES)).isZero();
    }

    @Test
    void aFailedTransactionLeavesNothingAndTheNextOneRuns() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute("ALTER TABLE pgsoak.stock ADD CHECK (s_i_id != 7) NOT VALID");
        TpccAccess access = new Tpcc(Configs.of(PLAIN)).access().get();
        int[] ones = {1, 1};
        try (Connection connection = database.database().connect("test")) {
            access.attach(connection);
            assertThatThrownBy(() -> access.newOrder(new NewOrder(1, 1, 1, new int[] {6, 7}, ones, ones)))
                    .isInstanceOfSatisfying(
                            SQLException.class, e -> assertThat(SqlStates.of(e)).isEqualTo("23514"));
            assertThat(access.newOrder(new NewOrder(1, 1, 1, new int[] {8, 9}, ones, ones)))
                    .isEqualTo(3001);
        }
        assertThat(
                        database.text(
                                "SELECT array_agg(s_order_cnt ORDER BY s_i_id)::text FROM pgsoak.stock WHERE s_w_id = 1 AND s_i_id BETWEEN 6 AND 9"))
                .isEqualTo("{0,0,1,1}");
    }
}
