package io.pgsoak.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.AlertName;
import io.pgsoak.report.ClusterView;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A real Citus cluster: a coordinator, two workers and a router. No package has Citus, so {@code -Dcitus=BINDIR} names a
 * PostgreSQL with it.
 */
class CitusTest {
    private static final String BIN_DIR = System.getProperty("citus", "");
    private static final List<TestServer> SERVERS = new ArrayList<>();
    private static final List<TestDatabase> NODES = new ArrayList<>();

    @TempDir
    Path directory;

    @BeforeAll
    static void start() throws Exception {
        if (BIN_DIR.isEmpty()) {
            System.err.println(
                    "The tests on Citus were NOT run. Give -Dcitus=DIR, with the programs of a PostgreSQL that has Citus.");
            return;
        }
        for (int node = 0; node < 4; node++) {
            TestServer server = new TestServer(
                    BIN_DIR,
                    Map.of(
                            "shared_preload_libraries",
                            "citus",
                            "citus.node_conninfo",
                            "sslmode=disable",
                            "citus.shard_count",
                            "4",
                            "max_connections",
                            "200",
                            "shared_buffers",
                            "128MB"));
            SERVERS.add(server);
            server.database("postgres")
                    .execute("CREATE ROLE soak SUPERUSER LOGIN PASSWORD 'shared-secret'", "CREATE DATABASE cluster");
            server.database("cluster")
                    .execute(
                            "SET ROLE soak",
                            "CREATE EXTENSION citus",
                            "INSERT INTO pg_dist_authinfo VALUES (0, 'soak', 'password=shared-secret')");
            NODES.add(new TestDatabase(new ConnectionString(
                    server.database("cluster").address().addresses(), "cluster", "soak", "shared-secret", Map.of())));
        }
        coordinator()
                .execute("SELECT citus_set_coordinator_host('127.0.0.1', "
                        + coordinator().port() + ")");
        NODES.stream()
                .skip(1)
                .forEach(node -> coordinator().execute("SELECT citus_add_node('127.0.0.1', " + node.port() + ")"));
        coordinator()
                .execute("SELECT citus_set_node_property('127.0.0.1', "
                        + NODES.get(3).port() + ", 'shouldhaveshards', false)");
    }

    @AfterAll
    static void stop() {
        SERVERS.forEach(TestServer::close);
    }

    @BeforeEach
    void needsCitus() {
        assumeTrue(!BIN_DIR.isEmpty(), "-Dcitus=DIR is not given");
    }

    private static TestDatabase coordinator() {
        return NODES.get(0);
    }

    @Test
    void tpccIsConsistentAndASnapshotOnOneWorkerIsNamedWithIt() throws Exception {
        try (LiveSoak soak = new LiveSoak(
                directory,
                "target.url=" + coordinator().url(),
                "workload.warehouses=2",
                "workload.clients=4",
                "workload.rate=150",
                "alerts.window=10s",
                "sampling.interval=1s")) {
            soak.awaitSeconds(25);
            assertThat(soak.summary().alerts()).noneMatch(alert -> alert.name() == AlertName.HORIZON_HELD);
            assertThat(NODES.get(3)
                            .number("SELECT count(*) FROM pg_stat_activity WHERE application_name = 'pgsoak load'"))
                    .isEqualTo(4);

            long port = coordinator()
                    .number(
                            "SELECT nodeport FROM pg_dist_shard_placement WHERE shardid = get_shard_id_for_distribution_column('pgsoak.stock', 1)");
            try (Handle holder = NODES.stream()
                    .filter(node -> node.port() == port)
                    .findFirst()
                    .orElseThrow()
                    .jdbi()
                    .open()) {
                holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
                assertThat(soak.awaitFiring(AlertName.HORIZON_HELD).node()).isEqualTo("127.0.0.1:" + port);
            }
            Summary summary = soak.end();

            assertThat(summary.alerts())
                    .filteredOn(alert -> alert.name() == AlertName.HORIZON_HELD)
                    .hasSize(1);
            for (TestServer server : SERVERS) {
                assertThat(server.log()).doesNotContain("not supported");
            }
            assertThat(summary.errors()).isZero();
            assertThat(summary.upkeep().errors()).isZero();
            assertThat(summary.consistency().consistent()).isTrue();
            assertThat(summary.committedNewOrders())
                    .isEqualTo(coordinator().number("SELECT sum(d_next_o_id - 3001) FROM pgsoak.district"));
            assertThat(summary.relations())
                    .extracting(Summary.Relation::name)
                    .contains("pgsoak.stock")
                    .noneMatch(name -> name.matches(".*_\\d{6}"));
            assertThat(summary.cluster().nodes())
                    .extracting(ClusterView.Member::role)
                    .containsExactly("coordinator", "router", "worker", "worker");
            assertThat(summary.cluster().writeSkew()).isBetween(1.0, 2.0);
            assertThat(
                            coordinator()
                                    .number(
                                            "SELECT count(*) FROM pg_dist_partition WHERE logicalrelid = 'pgsoak.item'::regclass AND partmethod = 'n'"))
                    .isOne();
            assertThat(coordinator()
                            .number("SELECT count(*) FROM pg_dist_object WHERE distribution_argument_index = 0"))
                    .isEqualTo(6);
        }
        assertThat(coordinator().dataset("workload.warehouses=2").drop().tables())
                .contains("stock");
    }

    @ParameterizedTest
    @CsvSource({
        "pgbench, workload.scale=1, pgbench_accounts",
        "ingest, workload.ingest.method=delete, readings",
        "ingest, workload.ingest.method=drop, readings"
    })
    void theOtherWorkloadsAreDistributedToo(String type, String setting, String table) throws Exception {
        String[] settings = {
            "target.url=" + coordinator().url(),
            "target.schema=other",
            "workload.type=" + type,
            setting,
            "workload.rate=10"
        };
        try (LiveSoak soak = new LiveSoak(directory, settings)) {
            Summary summary = soak.awaitSeconds(4).end();
            assertThat(summary.transactions()).isPositive();
            assertThat(summary.errors()).isZero();
            assertThat(summary.consistency().consistent()).isTrue();
            assertThat(coordinator()
                            .number("SELECT count(*) FROM pg_dist_shard WHERE logicalrelid = 'other." + table
                                    + "'::regclass"))
                    .isEqualTo(4);
        } finally {
            coordinator().dataset(settings).drop();
        }
    }
}
