package io.pgsoak.app;

import static io.pgsoak.testing.Alerts.awaitFiring;
import static io.pgsoak.testing.Alerts.awaitResolved;
import static io.pgsoak.testing.Alerts.named;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Like {@link FaultsIT}, for the faults that are judged over windows. */
@LongInCi
class FaultsOverTimeIT {
    @TempDir
    Path directory;

    @Test
    void aHeldSnapshotIsOneFindingUntilItIsReleased() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        database.execute("ALTER TABLE pgsoak.stock SET (autovacuum_vacuum_scale_factor = 0.02)");
        try (Pgsoak run = Pgsoak.soak(
                        directory,
                        database,
                        "--rate=200",
                        "--duration=forever",
                        "--set=alerts.window=12s",
                        "--set=alerts.thresholds.bloat=1MB",
                        // These tests share their machine.
                        "--set=alerts.silence=[throughput_stall, throughput_variance, rate_not_met, checkpoint_stall, disk_filling]");
                Handle holder = database.jdbi().open()) {
            run.awaitSeconds(16);
            assertThat(run.api("/runs/latest/alerts")).isEmpty();

            int pid = holder.select("SELECT pg_backend_pid()").mapTo(int.class).one();
            holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
            JsonNode held = awaitFiring(run, "horizon_held");
            assertThat(held.get("evidence").asText()).contains("pid " + pid);
            assertThat(held.get("advice").asText())
                    .contains("pg_terminate_backend(" + pid + ")", "idle_in_transaction_session_timeout (now 0)");
            for (String follower : List.of("vacuum_behind", "bloat_growing")) {
                JsonNode alert = awaitFiring(run, follower);
                assertThat(alert.get("subject").asText()).startsWith("pgsoak.");
                assertThat(alert.get("cause").asText()).isEqualTo("open_transaction");
                assertThat(alert.at("/root/name").asText()).isEqualTo("horizon_held");
            }

            holder.execute("ROLLBACK");
            for (String name : List.of("horizon_held", "vacuum_behind", "bloat_growing")) {
                awaitResolved(run, name);
                assertThat(named(run, name)).hasSize(1);
            }
        }
    }

    @Test
    void failingAndSlowTransactionsAndADiskThatFills() throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        try (Pgsoak run = Pgsoak.soak(
                directory,
                database,
                "--rate=100",
                "--duration=10d",
                "--set=workload.growth=standard",
                "--set=alerts.window=8s",
                "--set=target.diskCapacity=30GB",
                "--set=limits.maxP99=100ms")) {
            run.awaitSeconds(10);
            assertThat(named(run, "errors_rising")).isEmpty();
            assertThat(named(run, "disk_filling")).as("too early to tell").isEmpty();

            database.execute(
                    "CREATE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN RAISE 'no payments today'; END$$",
                    "CREATE TRIGGER meddle BEFORE INSERT ON pgsoak.history FOR EACH ROW WHEN (random() < 0.2) EXECUTE FUNCTION meddle()");
            assertThat(awaitFiring(run, "errors_rising").get("evidence").asText())
                    .contains("payment", "no payments today", "P0001");
            database.execute("DROP TRIGGER meddle ON pgsoak.history");
            awaitResolved(run, "errors_rising");

            assertThat(awaitFiring(run, "disk_filling").get("cause").asText()).isEqualTo("live_growth");
            assertThat(run.get("/metrics").body())
                    .contains("pgsoak_forecast_seconds{bound=\"likely\",event=\"disk_full\"}");

            awaitResolved(run, "rate_not_met");
            database.execute(
                    "CREATE OR REPLACE FUNCTION meddle() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN PERFORM pg_sleep(0.06); RETURN NEW; END$$",
                    "CREATE TRIGGER meddle BEFORE INSERT ON pgsoak.history FOR EACH ROW EXECUTE FUNCTION meddle()");
            assertThat(awaitFiring(run, "rate_not_met").get("evidence").asText())
                    .contains(" of 100 transactions a second");

            JsonNode summary = run.signal("TERM").json(1);
            assertThat(summary.at("/limits/0/passed").asBoolean(true)).isFalse();
            assertThat(summary.at("/forecasts/diskFull/outlook").asText()).isEqualTo("expected");
        }
    }
}
