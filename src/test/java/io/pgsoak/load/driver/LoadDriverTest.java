package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.pgsoak.config.Config;
import io.pgsoak.load.Workloads;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import io.pgsoak.testing.TpccLoad;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The driver with TPC-C on a real server. */
class LoadDriverTest {
    private static final String NEXT_ORDERS = "SELECT sum(d_next_o_id) FROM pgsoak.district";

    private TestDatabase database;

    @BeforeEach
    void createDatabase() throws InterruptedException {
        database = TestServer.shared().loadedDatabase();
    }

    @Test
    void theMixIsTheSpecificationsWithoutDeadlocksOrLogLines() throws Exception {
        long before = database.number(NEXT_ORDERS);
        int logBefore = TestServer.shared().log().length();
        TpccLoad load = new TpccLoad(database, "workload.clients=12", "workload.growth=standard");
        try (load) {
            load.awaitMore(Metric.TRANSACTIONS, 6000);
        }
        double all = (double) load.total(Metric.TRANSACTIONS);
        Map.of("new_order", 0.45, "payment", 0.43, "order_status", 0.04, "delivery", 0.04, "stock_level", 0.04)
                .forEach((type, share) -> assertThat((double) load.total(Metric.TRANSACTIONS, type) / all)
                        .as(type)
                        .isCloseTo(share, within(6 * Math.sqrt(share * (1 - share) / all))));
        assertThat((double) load.total(Metric.TRANSACTIONS, "new_order", Tick.ROLLED_BACK) / all)
                .isBetween(0.0005, 0.011);
        assertThat(load.total(Metric.TRANSACTIONS, "new_order", Tick.COMMITTED))
                .isEqualTo(database.number(NEXT_ORDERS) - before);
        assertThat(load.total(Metric.TRANSACTION_ERRORS)
                        + load.total(Metric.TRANSACTION_RETRIES)
                        + load.total(Metric.UPKEEP_TRANSACTIONS))
                .isZero();
        assertThat(TestServer.shared().log().substring(logBefore)).doesNotContain("tpcc_");
        assertThat(database.dataset().verify().checks()).hasSize(11).allMatch(check -> check.violations() == 0);
    }

    @Test
    @Tag("long")
    void steadyGrowthHoldsEveryTableLevelWhileTheOrdersTurnOverThreeTimes() throws Exception {
        // Upkeep holds the level that it finds, so with fewer orders to begin with they turn over sooner.
        database.execute(
                "DELETE FROM pgsoak.orders WHERE o_id <= 1900", "DELETE FROM pgsoak.order_line WHERE ol_o_id <= 1900");
        List<String> counts = Stream.of("orders", "order_line", "history", "new_order")
                .map(table -> "SELECT count(*) FROM pgsoak." + table)
                .toList();
        List<Long> level = counts.stream().map(database::number).toList();
        TpccLoad load = new TpccLoad(database);
        try (load) {
            while (load.total(Metric.UPKEEP_ROWS, "orders") < 3 * level.get(0)) {
                load.awaitMore(Metric.UPKEEP_ROWS, 10_000);
                for (int i = 0; i < counts.size(); i++) {
                    assertThat(database.number(counts.get(i)))
                            .as(counts.get(i))
                            .isCloseTo(level.get(i), withinPercentage(5));
                }
            }
        }
        assertThat(load.total(Metric.TRANSACTION_ERRORS)
                        + load.total(Metric.TRANSACTION_RETRIES)
                        + load.total(Metric.UPKEEP_ERRORS))
                .isZero();
        assertThat(load.latency(Metric.TRANSACTION_LATENCY_SECONDS).count())
                .as("upkeep is apart from the mix")
                .isEqualTo(load.total(Metric.TRANSACTIONS));
        assertThat(database.dataset().verify().checks())
                .extracting(Consistency.Check::violations)
                .containsExactly(0L, 0L, 0L, 0L, 0L, 0L, 0L, null, null, null, null);
    }

    @Test
    void theClientsHoldStillWhileNobodyTakesTheirTicks() throws Exception {
        Config config = Configs.of("target.url=" + database.url(), "workload.warehouses=1", "workload.clients=2");
        try (LoadDriver driver =
                new LoadDriver(database.database(), Workloads.withData(config).mix(1, 2), config.load(), 1)) {
            driver.start(System.nanoTime());
            Callable<Boolean> working = () -> {
                driver.heartbeat();
                return driver.tick(Instant.EPOCH).transactions() > 0;
            };
            Await.until("they work", working);
            Await.until("a second passes without a transaction", () -> {
                Thread.sleep(1000);
                return driver.tick(Instant.EPOCH).transactions() == 0;
            });
            Await.until("they go on", working);
        }
    }

    @Test
    void serializationFailuresAreRetriedAndCounted() throws Exception {
        database.execute("ALTER DATABASE " + database.address().database()
                + " SET default_transaction_isolation = 'repeatable read'");
        long before = database.number(NEXT_ORDERS);
        TpccLoad load = new TpccLoad(database);
        try (load) {
            load.awaitMore(Metric.TRANSACTION_RETRIES, 100);
        }
        assertThat(load.total(Metric.TRANSACTIONS, "new_order", Tick.COMMITTED))
                .isEqualTo(database.number(NEXT_ORDERS) - before);
        assertThat(database.dataset().verify().failures()).isEmpty();
    }

    @Test
    void neitherCutConnectionsNorErrorsEndTheLoad() throws Exception {
        try (TpccLoad load = new TpccLoad(database)) {
            load.awaitMore(Metric.TRANSACTIONS, 100);
            assertThat(database.cut("load") + database.cut("upkeep")).isEqualTo(5);
            Await.until(
                    "all clients are back",
                    () -> load.tick().clients().connected() == 4 && load.total(Metric.TRANSACTIONS_UNKNOWN) == 4);

            database.execute("ALTER TABLE pgsoak.history RENAME TO away");
            load.awaitMore(Metric.TRANSACTION_ERRORS, 10);
            database.execute("ALTER TABLE pgsoak.away RENAME TO history");
            load.awaitMore(Metric.UPKEEP_TRANSACTIONS, 5);
        }
        assertThat(database.dataset().verify().failures()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"transaction, 20, 45", "1s, 2, 19"})
    void connectionsLiveAsLongAsTheyAreAllowed(String lifetime, int fewest, int most) throws Exception {
        database.execute(
                "CREATE TABLE payers (pid int)",
                "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO payers VALUES (pg_backend_pid()); RETURN NEW; END$$",
                "CREATE TRIGGER note BEFORE INSERT ON pgsoak.history FOR EACH ROW EXECUTE FUNCTION note()");
        try (TpccLoad load = new TpccLoad(
                database, "workload.clients=1", "workload.rate=20", "workload.connectionLifetime=" + lifetime)) {
            Await.until("there are 20 payments", () -> database.number("SELECT count(*) FROM payers") >= 20);
            assertThat(load.tick().clients().cutOff())
                    .as("reconnecting is no outage")
                    .isZero();
            assertThat(load.total(Metric.TRANSACTION_ERRORS) + load.total(Metric.TRANSACTIONS_UNKNOWN))
                    .isZero();
        }
        assertThat(database.number("SELECT count(DISTINCT pid) FROM (SELECT pid FROM payers LIMIT 20) first"))
                .isBetween((long) fewest, (long) most);
    }

    @Test
    void anOrderIdThatIsGivenOutAgainProvesALossThatNoOutageAnnounced() throws Exception {
        try (TpccLoad load = new TpccLoad(database, "workload.rate=200", "workload.growth=standard")) {
            Await.until(
                    "district 1 has 3 new orders",
                    () -> database.number("SELECT d_next_o_id FROM pgsoak.district WHERE d_id = 1") > 3004);
            assertThat(load.events()).isEmpty();
            database.execute("""
                    BEGIN;
                    UPDATE pgsoak.district SET d_next_o_id = 3001 WHERE d_id = 1;
                    DELETE FROM pgsoak.new_order WHERE no_d_id = 1 AND no_o_id > 3000;
                    DELETE FROM pgsoak.order_line WHERE ol_d_id = 1 AND ol_o_id > 3000;
                    DELETE FROM pgsoak.orders WHERE o_d_id = 1 AND o_id > 3000;
                    COMMIT""");
            Await.until("the loss is found", () -> !load.events().isEmpty());
            assertThat(load.events().get(0).text()).contains("in 1 district that it had acknowledged");
        }
    }

    @Test
    void aSessionThatIdledOutComesBack() throws Exception {
        org.junit.jupiter.api.Assumptions.assumeTrue(
                database.database().checkServer().major() >= 14, "idle_session_timeout came with version 14");
        database.execute("ALTER DATABASE " + database.address().database() + " SET idle_session_timeout = '500ms'");
        try (TpccLoad load = new TpccLoad(database, "workload.rate=4")) {
            load.awaitMore(Metric.TRANSACTIONS, 10);
            assertThat(load.total(Metric.TRANSACTION_ERRORS)).isZero();
        }
    }

    @Test
    @LongInCi
    void aStallThatOutlastsTheRunShowsInItsLatencyAndItsCounts() throws Exception {
        try (Handle blocker = database.jdbi().open()) {
            blocker.begin().execute("LOCK pgsoak.district, pgsoak.customer");
            TpccLoad load = new TpccLoad(database, "workload.rate=100");
            try (load) {
                Thread.sleep(2000);
            }
            blocker.rollback();
            assertThat(load.total(Metric.TRANSACTION_ERRORS)).isEqualTo(4);
            assertThat(load.total(Metric.TRANSACTIONS_UNKNOWN)).isZero();
            assertThat(load.total(Metric.TRANSACTIONS_DROPPED)).isGreaterThan(90);
            assertThat(load.latency(Metric.TRANSACTION_LATENCY_SECONDS).percentileMillis(50))
                    .isGreaterThan(10_000);
        }
    }

    @Test
    void latencyCountsFromWhenATransactionWasDue() throws Exception {
        try (TpccLoad load = new TpccLoad(database, "workload.rate=200", "workload.clients=2");
                Handle blocker = database.jdbi().open()) {
            blocker.begin().execute("LOCK pgsoak.customer");
            Thread.sleep(2000);
            blocker.rollback();
            load.awaitMore(Metric.TRANSACTIONS, 400);

            // Only the two that were sent waited for the lock; hundreds more were due meanwhile.
            Latency response = load.latency(Metric.TRANSACTION_LATENCY_SECONDS);
            AtomicLong late = new AtomicLong();
            response.replay((micros, count) -> late.addAndGet(micros > 1_000_000 ? (int) count : 0));
            assertThat(late.get()).isGreaterThan(150);
            assertThat(load.latency(Metric.TRANSACTION_SERVICE_SECONDS).percentileMillis(90))
                    .isLessThan(response.percentileMillis(90));
        }
    }
}
