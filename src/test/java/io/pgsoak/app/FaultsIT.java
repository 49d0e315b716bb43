package io.pgsoak.app;

import static io.pgsoak.testing.Alerts.awaitFiring;
import static io.pgsoak.testing.Alerts.awaitResolved;
import static io.pgsoak.testing.Alerts.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.os.Signals;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each alert, raised by its real fault after a healthy stretch of the same run in which it stayed quiet. */
class FaultsIT {
    @TempDir
    Path directory;

    @Test
    @LongInCi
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

    /** It needs a core to itself, which the other tests would not leave it. */
    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    @Tag("long")
    void aScriptThatComputesSaturatesTheDriverAndOneThatLetsTheServerComputeDoesNot(boolean inDriver) throws Exception {
        Path setUp = Files.writeString(directory.resolve("setup.sql"), "CREATE TABLE unused ()");
        Path script = Files.writeString(
                directory.resolve("work.sql"),
                inDriver
                        ? "\\set n random_zipfian(1, 1000000, 1.01)\n".repeat(3000) + "SELECT :n;"
                        : "SELECT count(*) FROM generate_series(1, 20000);");
        try (Pgsoak run = new Pgsoak(
                directory,
                Map.of(),
                List.of("taskset", "--cpu-list", "0"),
                "run",
                "--json",
                "--port=0",
                "--url=" + TestServer.shared().emptyDatabase().url(),
                "--workload=pgbench",
                "--duration=30s",
                "--clients=2",
                "--set=workload.setup=" + setUp,
                "--set=workload.script=" + script,
                "--set=alerts.window=10s",
                "--set=sampling.interval=1s")) {
            JsonNode summary = run.json(0);

            assertThat(summary.at("/driver/limited").asBoolean()).isEqualTo(inDriver);
            assertThat(summary.get("alerts").findValuesAsText("name").contains("driver_saturated"))
                    .isEqualTo(inDriver);
        }
    }

    @Test
    @LongInCi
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
