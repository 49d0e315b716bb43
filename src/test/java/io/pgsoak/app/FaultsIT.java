package io.pgsoak.app;

import static io.pgsoak.testing.Alerts.awaitFiring;
import static io.pgsoak.testing.Alerts.awaitResolved;
import static io.pgsoak.testing.Alerts.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.server.Signals;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each alert, raised by its real fault after a healthy stretch of the same run in which it stayed quiet. */
class FaultsIT {
    @TempDir
    Path directory;

    @Test
    void aFrozenServerStallsAndADeadOneIsDown() throws Exception {
        try (TestServer server = TestServer.withData();
                Pgsoak run = Pgsoak.soak(directory, server.loadedDatabase(), "--rate=100", "--duration=forever")) {
            run.awaitSeconds(5);
            assertThat(run.api("/runs/latest/alerts")).isEmpty();

            server.freeze(Duration.ofSeconds(5));
            assertThat(awaitFiring(run, "throughput_stall").get("cause").asText())
                    .isEqualTo("server_unresponsive");
            awaitResolved(run, "throughput_stall");
            JsonNode thawed = run.api("/runs/latest");
            assertThat(thawed.at("/throughput/zeroSeconds").asInt()).isGreaterThanOrEqualTo(4);
            Await.until(
                    "the backlog is made up",
                    () -> run.api("/runs/latest").at("/throughput/tps").asDouble() >= 98);
            assertThat(thawed.at("/latencyMillis/p99").asDouble()).isGreaterThan(3000);
            assertThat(named(run, "target_down")).isEmpty();

            Signals.send("QUIT", List.of(server.postmaster()));
            awaitFiring(run, "target_down");
            assertThat(run.get("/health").statusCode()).isEqualTo(200);
            JsonNode summary = run.signal("TERM").json(1);
            assertThat(summary.get("verdict").asText()).isEqualTo("unsustainable");
            assertThat(summary.get("consistency").isNull()).isTrue();
        }
    }

    @Test
    void aLockThatComesAndGoesIsVariance() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (Pgsoak run = Pgsoak.soak(
                        directory, database, "--rate=100", "--duration=forever", "--set=alerts.window=10s");
                Handle blocker = database.jdbi().open()) {
            run.awaitSeconds(32);
            assertThat(named(run, "throughput_variance")).isEmpty();
            Await.until("variance fires", () -> {
                blocker.execute("BEGIN; LOCK pgsoak.warehouse; SELECT pg_sleep(2); COMMIT; SELECT pg_sleep(1)");
                return !named(run, "throughput_variance").isEmpty();
            });
            assertThat(awaitFiring(run, "throughput_variance").get("cause").asText())
                    .isEqualTo("lock_wait");
        }
    }
}
