package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WatchIT {
    private static final String OBJECTS =
            "SELECT (SELECT count(*) FROM pg_class) + (SELECT count(*) FROM pg_namespace) + (SELECT count(*) FROM pg_proc)";
    private static final int TRANSACTIONS = 3000;

    /**
     * In a namespace of its own pgsoak sees none of the server's processes, just as it sees none of a remote server's.
     */
    @Test
    @LongInCi
    void aServerOnLoopbackThatIsNotOfThisHostGetsNoHostFiguresAndIsAskedForItsLog(@TempDir Path directory)
            throws Exception {
        List<String> apart = List.of("unshare", "--pid", "--fork", "--kill-child=TERM", "--mount-proc");
        org.junit.jupiter.api.Assumptions.assumeTrue(
                new ProcessBuilder("sh", "-c", String.join(" ", apart) + " true")
                                .start()
                                .waitFor()
                        == 0,
                "a process namespace needs root");
        TestDatabase database = TestServer.shared().emptyDatabase();
        try (Pgsoak run = new Pgsoak(
                        directory,
                        Map.of(),
                        apart,
                        "run",
                        "--json",
                        "--port=0",
                        "--workload=none",
                        "--duration=4s",
                        "--url=" + database.url())
                .awaitLog(" begins: ")) {
            JsonNode summary = run.json(0);
            assertThat(summary.get("unavailable").findValuesAsText("what"))
                    .contains("The server's CPU, memory and disks");
            assertThat(summary.at("/sampling/serverCores").isNull()).isTrue();
            assertThat(summary.get("cancelledAutovacuums").isNumber())
                    .as("the log was read")
                    .isTrue();
        }
        JsonNode manifest = Pgsoak.run(directory, "report", "--manifest").json(0);
        assertThat(manifest.get("serverHost").isNull()).isTrue();
        assertThat(manifest.at("/driverHost/cores").asInt()).isPositive();
    }

    @Test
    @LongInCi
    void withPgMonitorAloneItCountsOthersLoadAndCreatesNothing(@TempDir Path directory) throws Exception {
        // Autovacuum's own transactions would count too.
        try (TestServer server = new TestServer(null, Map.of("autovacuum", "off"))) {
            TestDatabase database = server.emptyDatabase();
            database.execute("CREATE TABLE \"my \"\"jobs\"\"\" (i int)");
            long objects = database.number(OBJECTS);
            try (Pgsoak run = Pgsoak.soak(
                    directory, database.asNewRole("IN ROLE pg_monitor"), "--workload=none", "--duration=forever")) {
                run.awaitSeconds(8);
                assertThat(run.api("/runs/latest").get("transactions").asInt())
                        .as("its own queries are left out")
                        .isLessThan(10);

                try (Handle application = database.jdbi().open()) {
                    for (int i = 0; i < TRANSACTIONS; i++) {
                        application.execute("INSERT INTO \"my \"\"jobs\"\"\" SELECT 1 FROM pg_sleep(0.001)");
                    }
                }
                run.awaitSeconds(6);
                assertThat(run.get("/metrics").body())
                        .contains("pgsoak_live_rows{relation=\"public.\\\"my \\\"\\\"jobs\\\"\\\"\\\"\"} 3000.0");

                JsonNode summary = run.signal("TERM").json(0);
                assertThat(summary.get("transactions").asInt()).isCloseTo(TRANSACTIONS, withinPercentage(3));
                assertThat(Stream.of(
                                        "/errors",
                                        "/newOrders",
                                        "/latencyMillis/p99",
                                        "/relations/0/bloatBytes",
                                        "/consistency")
                                .map(summary::at))
                        .allMatch(JsonNode::isNull);
                assertThat(summary.get("unavailable").toString()).contains("GRANT ");
                assertThat(summary.get("alerts"))
                        .as("load that ends is no stall")
                        .isEmpty();
            }
            assertThat(database.number(OBJECTS)).isEqualTo(objects);
        }
    }
}
