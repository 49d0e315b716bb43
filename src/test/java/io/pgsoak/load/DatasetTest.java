package io.pgsoak.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.SoakException;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatasetTest {
    private static final String ONE = "workload.warehouses=1";
    private static final Dataset.Progress QUIET = (stage, done) -> {};

    @Test
    void completeDataIsKeptAndDataOfAnotherSizeIsRefused() throws InterruptedException {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute("DROP FUNCTION pgsoak.tpcc_delivery");
        assertThat(database.dataset(ONE).prepare(99, QUIET)).isEqualTo(new Dataset.Ready(1, false));
        assertThat(database.text("SELECT pgsoak.tpcc_delivery(1, 1)")).startsWith("{2101,");

        assertThatThrownBy(() -> database.dataset("workload.warehouses=2").prepare(1, QUIET))
                .isInstanceOf(SoakException.class)
                .hasMessageContaining("tpcc with 1 warehouse, not tpcc with 2 warehouses");
        assertThat(database.number("SELECT min(no_o_id) FROM pgsoak.new_order")).isEqualTo(2102);
    }

    @Test
    void anInterruptedLoadIsNeverUsedAndIsRedoneThroughCutConnections() throws InterruptedException {
        TestDatabase admin = TestServer.shared().emptyDatabase();
        TestDatabase database = admin.asNewRole("");
        String role = database.address().user();
        admin.execute(
                "GRANT CREATE ON DATABASE " + admin.address().database() + " TO " + role,
                "ALTER ROLE " + role + " SET statement_timeout = '200ms'");
        Dataset dataset = database.dataset(ONE, "target.schema=It's \"$$ :odd?\" ü");

        assertThatThrownBy(() -> dataset.prepare(1, (stage, done) -> {
                    if (done > 0) {
                        Thread.currentThread().interrupt();
                    }
                }))
                .isInstanceOf(InterruptedException.class);
        assertThatThrownBy(dataset::verify).hasMessageContaining("no completely loaded data");

        AtomicLong cut = new AtomicLong();
        assertThat(dataset.prepare(2, (stage, done) -> cut.addAndGet(done > 0 && done < 0.5 ? admin.cut("set-up") : 0))
                        .loadedNow())
                .isTrue();
        assertThat(cut.get()).isGreaterThan(1);
        assertThat(dataset.verify().failures()).isEmpty();
        assertThat(admin.number("SELECT count(*) FROM \"It's \"\"$$ :odd?\"\" ü\".history"))
                .isEqualTo(30_000);
        assertThat(dataset.drop().schema()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"stock", "pgsoak_dataset", "orders_pkey"})
    void aTableOfTheUsersIsNeitherOverwrittenNorDropped(String name) {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE SCHEMA pgsoak", "CREATE TABLE pgsoak." + name + " AS SELECT 42 AS answer");

        assertThatThrownBy(() -> database.dataset().prepare(1, QUIET))
                .hasMessage("pgsoak." + name + " exists, and pgsoak did not create it.");
        assertThat(database.dataset().drop()).isEqualTo(new Dataset.Dropped(List.of(), List.of(), List.of(), false));
        assertThat(database.number("SELECT answer FROM pgsoak." + name)).isEqualTo(42);
    }

    @Test
    void dropRemovesAllThatIsOursAndNothingElse() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute(
                "CREATE VIEW public.mine AS TABLE pgsoak.district",
                "ALTER TABLE pgsoak.history RENAME TO kept",
                "CREATE TABLE pgsoak.history (note text)");
        assertThatThrownBy(() -> database.dataset().drop()).hasMessageContaining("view mine depends on");
        assertThat(database.text("SELECT pgsoak.tpcc_stock_level(1, 1, 0)")).isEqualTo("0");

        database.execute("DROP VIEW public.mine");
        try (InUseLock run = database.dataset().use()) {
            assertThatThrownBy(() -> database.dataset().drop()).hasMessageContaining("A pgsoak is running");
        }
        // The lock goes when the backend has exited, a moment after the connection is closed.
        Await.until(
                "the lock is gone",
                () -> database.number("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory'") == 0);
        assertThat(database.dataset().drop().schema()).isFalse();
        assertThat(
                        database.text(
                                "SELECT string_agg(relname, ' ' ORDER BY relname) FROM pg_class WHERE relnamespace = 'pgsoak'::regnamespace"))
                .isEqualTo("history history_by_age kept");
        assertThat(database.number("SELECT count(*) FROM pg_proc WHERE pronamespace = 'pgsoak'::regnamespace"))
                .isZero();
    }

    @Test
    void everyConditionCanFail() throws InterruptedException {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute(
                "SET search_path = pgsoak",
                "UPDATE warehouse SET w_ytd = w_ytd + 1",
                "UPDATE district SET d_next_o_id = 3000 WHERE d_id = 1",
                "DELETE FROM new_order WHERE (no_d_id, no_o_id) = (2, 2500)",
                "DELETE FROM order_line WHERE (ol_d_id, ol_o_id, ol_number) = (3, 10, 1)",
                "UPDATE order_line SET ol_delivery_d = NULL WHERE (ol_d_id, ol_o_id, ol_number) = (4, 10, 1)",
                "UPDATE history SET h_d_id = 6 WHERE (h_d_id, h_c_id) = (5, 1)",
                "UPDATE customer SET c_balance = 0 WHERE (c_d_id, c_id) = (7, 1)");
        List<Consistency.Check> checks = database.dataset().verify().checks();
        assertThat(checks)
                .extracting(check -> check.name() + ":" + check.violations())
                .containsExactly("1:1", "2:1", "3:1", "4:1", "5:1", "6:1", "7:1", "8:1", "9:2", "10:1", "12:1");
        assertThat(checks.get(4).example()).contains("\"o_id\":2500");
    }
}
