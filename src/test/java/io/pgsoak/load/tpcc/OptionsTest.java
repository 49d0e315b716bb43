package io.pgsoak.load.tpcc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.pgsoak.report.Summary;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OptionsTest {
    private final TestDatabase database = TestServer.shared().emptyDatabase();

    @Test
    @Tag("long")
    void partitionsForeignKeysAndOptionsCarryASerializableLoadWithItsUpkeep(@TempDir Path directory) throws Exception {
        String[] keys = {
            "target.url=" + database.url(),
            "workload.warehouses=3",
            "workload.clients=3",
            "workload.rate=null",
            "workload.transactions=4000",
            "workload.foreignKeys=true",
            "workload.partitions=2",
            "workload.isolation=serializable",
            "workload.tableOptions.fillfactor=90",
            "workload.tableOptions.stock.fillfactor=70"
        };
        try (LiveSoak soak = new LiveSoak(directory, keys)) {
            Summary summary = soak.awaitEnd();
            assertThat(summary.errors()).isZero();
            assertThat(summary.retries())
                    .as("conflicts, which only a stricter isolation has")
                    .isPositive();
            assertThat(summary.upkeep().errors()).isZero();
            assertThat(summary.consistency().consistent()).isTrue();
        }
        assertThat(
                        database.text(
                                "SELECT string_agg(relname || ' ' || reloptions[1], ', ' ORDER BY relname) FROM pg_class WHERE relname IN ('stock_1', 'orders_0', 'item')"))
                .isEqualTo("item fillfactor=90, orders_0 fillfactor=90, stock_1 fillfactor=70");
        assertThat(database.number("SELECT count(*) FROM pg_constraint WHERE contype = 'f' AND conparentid = 0"))
                .isEqualTo(10);

        String others = "SELECT count(*) FROM pgsoak.history WHERE h_w_id != 1";
        long before = database.number(others);
        assertThat(
                        database.number(
                                "SELECT from_history FROM pgsoak.tpcc_upkeep(1, array_fill(0, '{10}'), array_fill(0, '{10}'), 20000)"))
                .isEqualTo(20_000);
        assertThat(database.number(others))
                .as("rows at the same place in another partition")
                .isEqualTo(before);

        assertThatThrownBy(() -> database.dataset("workload.warehouses=3").prepare(1, (stage, done) -> {}))
                .hasMessageContaining("3 warehouses, foreign keys, 2 partitions");
        assertThat(database.dataset(keys).drop().schema()).isTrue();
    }

    @Test
    void anOptionThatIsWrongIsNamedAndLeavesNothing() {
        assertThatThrownBy(() -> database.dataset("workload.tableOptions.stocks.fillfactor=70"))
                .hasMessageContaining("cannot have 'stocks.fillfactor'");
        assertThatThrownBy(() -> database.dataset("workload.tableOptions.fillfactor=70'); --"))
                .hasMessageContaining("workload.tableOptions.fillfactor cannot be");
        assertThatThrownBy(() ->
                        database.dataset("workload.tableOptions.filfactor=70").prepare(1, (stage, done) -> {}))
                .hasMessageContaining("filfactor");
        assertThat(database.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'pgsoak'"))
                .isZero();
    }
}
