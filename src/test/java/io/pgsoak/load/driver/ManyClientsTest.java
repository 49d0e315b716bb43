package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.Config;
import io.pgsoak.load.workload.CommitLedger;
import io.pgsoak.load.workload.Mix;
import io.pgsoak.load.workload.Terminal;
import io.pgsoak.load.workload.XidLedger;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

/** More clients than get a thread each, on a real server. */
class ManyClientsTest {
    private static final int CLIENTS = 32 * Runtime.getRuntime().availableProcessors() + 40;

    @Test
    void atALowRateTheyShareThreadsAndStillEachTakeTheirTurn() throws Exception {
        try (TestServer server = new TestServer(null, Map.of("max_connections", Integer.toString(CLIENTS + 20)))) {
            TestDatabase database = server.emptyDatabase();
            database.execute("CREATE TABLE turns (pid int)");
            Set<String> threads = ConcurrentHashMap.newKeySet();
            Config config =
                    Configs.of("workload.type=pgbench", "workload.clients=" + CLIENTS, "workload.rate=" + CLIENTS / 2);
            try (LoadDriver driver = new LoadDriver(database.database(), inserting(threads), config.load(), 1)) {
                driver.connect();
                driver.start(System.nanoTime());
                AtomicLong done = new AtomicLong();
                Await.until("every client has had two turns", () -> {
                    done.addAndGet((long) driver.tick(Instant.EPOCH).transactions());
                    return database.number(
                                    "SELECT count(*) FROM (SELECT FROM turns GROUP BY pid HAVING count(*) >= 2) twice")
                            == CLIENTS;
                });
                assertThat(threads).hasSizeLessThan(CLIENTS);

                assertThat(driver.hold()).isTrue();
                done.addAndGet((long) driver.tick(Instant.EPOCH).transactions());
                assertThat(done).hasValue(database.number("SELECT count(*) FROM turns"));
                driver.release();
                Await.until("they go on", () -> database.number("SELECT count(*) FROM turns") > done.get() + 10);
                assertThat(done.addAndGet((long) driver.lastTick(Instant.EPOCH).transactions()))
                        .isEqualTo(database.number("SELECT count(*) FROM turns"));
            }
            Await.until(
                    "all have disconnected",
                    () -> database.number(
                                    "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgsoak load'")
                            == 0);
        }
    }

    /** Notes the threads that do the work. */
    private static Mix inserting(Set<String> threads) {
        CommitLedger ledger = new XidLedger(false);
        return new Mix() {
            @Override
            public List<String> types() {
                return List.of("insert");
            }

            @Override
            public CommitLedger ledger() {
                return ledger;
            }

            @Override
            public List<Terminal> upkeep() {
                return List.of();
            }

            @Override
            public Map<String, Long> takeUpkeepRows() {
                return Map.of();
            }

            @Override
            public Terminal terminal(int client, SplittableRandom random) {
                return new Terminal() {
                    private Statement statement;

                    @Override
                    public void attach(Connection connection) throws SQLException {
                        statement = connection.createStatement();
                    }

                    @Override
                    public int next() {
                        return 0;
                    }

                    @Override
                    public Outcome execute() throws SQLException {
                        threads.add(Thread.currentThread().getName());
                        statement.execute("INSERT INTO turns VALUES (pg_backend_pid())");
                        return Outcome.COMMITTED;
                    }
                };
            }
        };
    }
}
