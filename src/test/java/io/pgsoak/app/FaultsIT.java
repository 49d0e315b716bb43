package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.Signals;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each alert, raised by its real fault after a healthy stretch of the same run in which it stayed quiet. */
class FaultsIT {
    @TempDir
    Path directory;

    private static List<JsonNode> alerts(Pgsoak run, String name) throws Exception {
        return run.api("/runs/latest/alerts")
                .valueStream()
                .filter(alert -> alert.get("name").asText().equals(name))
                .toList();
    }

    private static void awaitFiring(Pgsoak run, String name) throws Exception {
        Await.until(
                name + " fires",
                () -> alerts(run, name).stream()
                        .anyMatch(alert -> alert.get("resolvedAt").isNull()));
        run.awaitLog(name + " on ");
        assertThat(run.get("/metrics").body())
                .containsPattern("pgsoak_alerts_firing\\{alert=\"" + name + "\".*} [1-9]");
    }

    private static void awaitResolved(Pgsoak run, String name) throws Exception {
        Await.until(
                name + " resolves", () -> alerts(run, name).stream().allMatch(alert -> alert.hasNonNull("resolvedAt")));
    }

    @Test
    void aFrozenServerStallsAndADeadOneIsDown() throws Exception {
        try (TestServer server = new TestServer(null, Map.of());
                Pgsoak run = Pgsoak.soak(directory, server.loadedDatabase(), "--rate=200", "--duration=forever")) {
            run.awaitSeconds(5);
            assertThat(run.api("/runs/latest/alerts")).isEmpty();

            server.freeze(Duration.ofSeconds(5));
            awaitFiring(run, "throughput_stall");
            awaitResolved(run, "throughput_stall");
            JsonNode thawed = run.api("/runs/latest");
            assertThat(thawed.at("/throughput/zeroSeconds").asInt()).isGreaterThanOrEqualTo(4);
            assertThat(thawed.at("/throughput/tps").asDouble())
                    .as("the backlog was made up")
                    .isCloseTo(200, withinPercentage(2));
            assertThat(thawed.at("/latencyMillis/p99").asDouble()).isGreaterThan(3000);
            assertThat(alerts(run, "target_down")).isEmpty();

            Signals.send("QUIT", List.of(server.postmaster()));
            awaitFiring(run, "target_down");
            assertThat(run.get("/health").statusCode()).isEqualTo(200);
            JsonNode summary = run.signal("TERM").json(1);
            assertThat(summary.get("verdict").asText()).isEqualTo("unsustainable");
            assertThat(summary.get("consistency").isNull()).isTrue();
        }
    }

    @Test
    void aHeldSnapshotPutsVacuumBehindUntilItIsReleased() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute("ALTER TABLE pgsoak.stock SET (autovacuum_vacuum_scale_factor = 0.05)");
        try (Pgsoak run = Pgsoak.soak(
                        directory, database, "--rate=400", "--duration=forever", "--set=alerts.window=12s");
                Handle holder = database.jdbi().open()) {
            run.awaitSeconds(20);
            assertThat(alerts(run, "vacuum_behind")).isEmpty();

            holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            awaitFiring(run, "vacuum_behind");
            assertThat(alerts(run, "vacuum_behind").get(0).get("subject").asText())
                    .startsWith("pgsoak.");
            holder.execute("ROLLBACK");
            awaitResolved(run, "vacuum_behind");
        }
    }

    @Test
    void aLockThatComesAndGoesIsVariance() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (Pgsoak run = Pgsoak.soak(
                        directory, database, "--rate=200", "--duration=forever", "--set=alerts.window=10s");
                Handle blocker = database.jdbi().open()) {
            run.awaitSeconds(32);
            assertThat(alerts(run, "throughput_variance")).isEmpty();
            Await.until("variance fires", () -> {
                blocker.execute("BEGIN; LOCK pgsoak.warehouse; SELECT pg_sleep(2); COMMIT; SELECT pg_sleep(1)");
                return !alerts(run, "throughput_variance").isEmpty();
            });
            awaitFiring(run, "throughput_variance");
        }
    }
}
