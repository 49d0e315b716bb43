package io.pgsoak.load;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.config.Config;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Tick;
import io.pgsoak.run.Workloads;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The driver with TPC-C on a real server. */
class LoadDriverTest {
    private static final String NEXT_ORDERS = "SELECT sum(d_next_o_id) FROM pgsoak.district";

    private final FrameSum totals = new FrameSum();
    private TestDatabase database;

    @BeforeEach
    void createDatabase() throws InterruptedException {
        database = TestServer.shared().loadedDatabase();
    }

    private LoadDriver start(String... assignments) {
        Config config = Configs.of(Stream.concat(Stream.of("workload.warehouses=1"), Arrays.stream(assignments))
                .toArray(String[]::new));
        LoadDriver driver =
                new LoadDriver(database.database(), Workloads.of(config).mix(1), config.load(), 7);
        driver.connect();
        driver.start(System.nanoTime());
        return driver;
    }

    private long total(Metric metric, String... labels) {
        return requireNonNullElse(totals.total(metric, labels), 0L);
    }

    private void awaitMore(LoadDriver driver, Metric metric, long more) throws Exception {
        totals.add(Frame.of(driver.tick(Instant.EPOCH)));
        long until = total(metric) + more;
        Await.until(metric + " reaches " + until, () -> {
            totals.add(Frame.of(driver.tick(Instant.EPOCH)));
            return total(metric) >= until;
        });
    }

    private void finish(LoadDriver driver) {
        totals.add(Frame.of(driver.lastTick(Instant.EPOCH)));
    }

    @Test
    void theMixIsTheSpecificationsWithoutDeadlocksOrLogLines() throws Exception {
        long before = database.number(NEXT_ORDERS);
        int logBefore = TestServer.shared().log().length();
        try (LoadDriver driver = start("workload.clients=12")) {
            awaitMore(driver, Metric.TRANSACTIONS, 10_000);
            finish(driver);
        }
        double all = (double) total(Metric.TRANSACTIONS);
        Map.of("new_order", 0.45, "payment", 0.43, "order_status", 0.04, "delivery", 0.04, "stock_level", 0.04)
                .forEach((type, share) -> assertThat((double) total(Metric.TRANSACTIONS, type) / all)
                        .as(type)
                        .isCloseTo(share, within(6 * Math.sqrt(share * (1 - share) / all))));
        assertThat((double) total(Metric.TRANSACTIONS, "new_order", Tick.ROLLED_BACK) / all)
                .isBetween(0.001, 0.009);
        assertThat(total(Metric.TRANSACTIONS, "new_order", Tick.COMMITTED))
                .isEqualTo(database.number(NEXT_ORDERS) - before);
        assertThat(total(Metric.TRANSACTION_ERRORS) + total(Metric.TRANSACTION_RETRIES))
                .isZero();
        assertThat(TestServer.shared().log().substring(logBefore)).doesNotContain("ERROR", "tpcc_new_order(");
        assertThat(database.dataset().verify().failures()).isEmpty();
    }

    @Test
    void serializationFailuresAreRetriedAndCounted() throws Exception {
        database.execute("ALTER DATABASE " + database.address().database()
                + " SET default_transaction_isolation = 'repeatable read'");
        long before = database.number(NEXT_ORDERS);
        try (LoadDriver driver = start()) {
            awaitMore(driver, Metric.TRANSACTION_RETRIES, 50);
            finish(driver);
        }
        assertThat(total(Metric.TRANSACTIONS, "new_order", Tick.COMMITTED))
                .isEqualTo(database.number(NEXT_ORDERS) - before);
        assertThat(database.dataset().verify().failures()).isEmpty();
    }

    @Test
    void neitherCutConnectionsNorErrorsEndTheLoad() throws Exception {
        try (LoadDriver driver = start()) {
            awaitMore(driver, Metric.TRANSACTIONS, 100);
            assertThat(database.cut("load")).isEqualTo(4);
            Await.until("all clients are back", () -> {
                Tick tick = driver.tick(Instant.EPOCH);
                totals.add(Frame.of(tick));
                return total(Metric.TRANSACTION_ERRORS) == 4 && tick.clientsConnected() == 4;
            });

            database.execute("ALTER TABLE pgsoak.history RENAME TO away");
            awaitMore(driver, Metric.TRANSACTION_ERRORS, 10);
            database.execute("ALTER TABLE pgsoak.away RENAME TO history");
            awaitMore(driver, Metric.TRANSACTIONS, 500);
        }
        assertThat(database.dataset().verify().failures()).isEmpty();
    }

    @Test
    void aSessionThatIdledOutComesBack() throws Exception {
        org.junit.jupiter.api.Assumptions.assumeTrue(
                database.database().greet().major() >= 14, "idle_session_timeout came with version 14");
        database.execute("ALTER DATABASE " + database.address().database() + " SET idle_session_timeout = '500ms'");
        try (LoadDriver driver = start("workload.rate=4")) {
            awaitMore(driver, Metric.TRANSACTIONS, 10);
        }
        assertThat(total(Metric.TRANSACTION_ERRORS)).isZero();
    }

    @Test
    void aStallThatOutlastsTheRunShowsInItsLatencyAndItsCounts() throws Exception {
        try (Handle blocker = database.jdbi().open()) {
            blocker.begin().execute("LOCK pgsoak.district, pgsoak.customer");
            try (LoadDriver driver = start("workload.rate=100")) {
                Thread.sleep(2000);
                finish(driver);
            }
            blocker.rollback();
        }
        assertThat(total(Metric.TRANSACTION_ERRORS)).isEqualTo(4);
        assertThat(total(Metric.TRANSACTIONS_DROPPED)).isGreaterThan(90);
        assertThat(totals.latency(Metric.TRANSACTION_LATENCY_SECONDS).percentileMillis(50))
                .isGreaterThan(10_000);
    }

    @Test
    void latencyCountsFromWhenATransactionWasDue() throws Exception {
        try (LoadDriver driver = start("workload.rate=200", "workload.clients=2");
                Handle blocker = database.jdbi().open()) {
            blocker.begin().execute("LOCK pgsoak.customer");
            Thread.sleep(2000);
            blocker.rollback();
            awaitMore(driver, Metric.TRANSACTIONS, 400);
        }
        // Only the two that were sent waited for the lock; hundreds more were due meanwhile.
        AtomicLong late = new AtomicLong();
        totals.latency(Metric.TRANSACTION_LATENCY_SECONDS).replay(micros -> late.addAndGet(micros > 1_000_000 ? 1 : 0));
        assertThat(late.get()).isGreaterThan(150);
        assertThat(totals.latency(Metric.TRANSACTION_SERVICE_SECONDS).percentileMillis(90))
                .isLessThan(totals.latency(Metric.TRANSACTION_LATENCY_SECONDS).percentileMillis(90));
    }
}
