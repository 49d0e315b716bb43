package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.AlertName;
import io.pgsoak.model.Latency;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.drivers.TickReport;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.HdrHistogram.Histogram;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Several real drivers, and what can happen to them, to the daemon and to the store. */
class DriversIT {
    @TempDir
    Path directory;

    @Test
    @LongInCi
    void threeMakeOneRunAndTwoGoOnWhenOneIsKilled() throws Exception {
        TestDatabase store = TestServer.shared().emptyDatabase();
        try (Fleet fleet = new Fleet(directory, TestServer.shared().loadedDatabase(), store)) {
            Pgsoak toDrop = fleet.addDriver();
            fleet.addDriver();
            fleet.addDriver();
            try (LiveSoak soak = fleet.soak(3, "workload.duration=5s")) {
                store.execute(
                        "CREATE TABLE seen (report bytea)",
                        "CREATE RULE spy AS ON DELETE TO pgsoak_history.fleet_ticks DO ALSO INSERT INTO public.seen VALUES (old.report)");
                Summary summary = soak.awaitEnd();

                assertThat(summary.seconds()).isEqualTo(5);
                assertThat(summary.committedNewOrders()).isPositive().isEqualTo(fleet.newOrders());
                List<TickReport> reports = store.jdbi()
                        .withHandle(handle -> handle.select(
                                        "SELECT report FROM seen UNION ALL SELECT report FROM pgsoak_history.fleet_ticks")
                                .mapTo(byte[].class)
                                .map(TickReport::decode)
                                .list());
                assertThat(reports.stream()
                                .map(report -> report.effort().driver())
                                .distinct())
                        .hasSize(3);
                Histogram pooled = new Histogram(Latency.SIGNIFICANT_DIGITS);
                reports.forEach(report -> report.tick()
                        .operations()
                        .forEach(operation -> operation.response().addTo(pooled)));
                assertThat(summary.latencyMillis()).isEqualTo(Percentiles.of(Latency.ofMicros(pooled)));
            }

            try (LiveSoak soak = fleet.soak(3)) {
                Fleet.awaitWhole(soak.awaitSeconds(1), 3);
                toDrop.signal("KILL");
                assertThat(soak.awaitFiring(AlertName.DRIVER_LOST).diagnosis().evidence())
                        .contains("1 of 3 shares");
                Fleet.awaitWhole(soak, 2);

                assertThat(soak.end().alerts())
                        .noneMatch(alert ->
                                alert.name() == AlertName.THROUGHPUT_STALL || alert.name() == AlertName.TARGET_DOWN);
            }
        }
    }

    @Test
    @LongInCi
    void oneThatReturnsFromAFreezeIsFencedAndNothingCountsTwice() throws Exception {
        try (Fleet fleet = new Fleet(
                        directory,
                        TestServer.shared().loadedDatabase(),
                        TestServer.shared().emptyDatabase());
                LiveSoak soak = fleet.soak(2)) {
            Pgsoak frozen = fleet.addDriver();
            fleet.addDriver();
            soak.awaitSeconds(3);

            frozen.signal("STOP");
            try {
                soak.awaitFiring(AlertName.DRIVER_LOST);
                Fleet.awaitWhole(soak, 1);
            } finally {
                frozen.signal("CONT");
            }
            frozen.awaitLog("Gave back");
            Fleet.awaitWhole(soak, 2);
            Await.until(
                    "the alert resolves",
                    () -> soak.firing(AlertName.DRIVER_LOST).isEmpty());
            Summary summary = soak.end();

            assertThat(fleet.newOrders())
                    .isBetween(summary.committedNewOrders(), summary.committedNewOrders() + summary.unknownOutcomes());
            assertThat(summary.alerts()).noneMatch(alert -> alert.name() == AlertName.THROUGHPUT_STALL);
        }
    }

    @Test
    @LongInCi
    void theLoadGoesOnWhileTheDaemonAndTheStoreRestart() throws Exception {
        try (TestServer history = new TestServer(null, Map.of());
                Fleet fleet = new Fleet(directory, TestServer.shared().loadedDatabase(), history.emptyDatabase())) {
            fleet.addDriver();
            fleet.addDriver();
            try (LiveSoak soak = fleet.soak(2)) {
                soak.awaitSeconds(3);
            }
            long done = fleet.newOrders();
            Await.until("the drivers have gone on alone", () -> fleet.newOrders() > done + 300);

            try (LiveSoak soak = fleet.soak(2)) {
                soak.awaitSeconds(12);
                history.restart();
                soak.awaitSeconds(3);
                history.freeze(Duration.ofSeconds(8));
                Summary summary = soak.awaitSeconds(20).end();

                assertThat(summary.committedNewOrders()).isEqualTo(fleet.newOrders());
                assertThat(summary.gaps()).isEmpty();
                assertThat(summary.alerts()).noneMatch(alert -> alert.name() == AlertName.DRIVER_LOST);
            }
        }
    }

    @Test
    @LongInCi
    void theyShareTheLoadingFollowOrdersAndStopAtANumberOfTransactions() throws Exception {
        try (Fleet fleet = new Fleet(
                directory,
                TestServer.shared().emptyDatabase(),
                TestServer.shared().emptyDatabase())) {
            List<Pgsoak> drivers = List.of(
                    fleet.addDriver().awaitLog("waits for it"),
                    fleet.addDriver().awaitLog("waits for it"));
            try (LiveSoak soak =
                    fleet.soak(2, "workload.warehouses=4", "workload.loadWorkers=1", "workload.transactions=3001")) {
                soak.awaitSeconds(2);
                assertThat(drivers.get(0).err() + drivers.get(1).err()).contains("Helped to load");
                soak.command(new OperatorCommand.Pause());
                Await.until("the clients have gone", () -> fleet.clients() == 0);
                Thread.sleep(2000);
                soak.command(new OperatorCommand.Resume());
                soak.command(new OperatorCommand.Rate(null));
                Summary summary = soak.awaitEnd();

                assertThat(summary.transactions()).isEqualTo(3001);
                assertThat(summary.committedNewOrders()).isEqualTo(fleet.newOrders());
                assertThat(summary.consistency().consistent()).isTrue();
                assertThat(summary.gaps()).extracting(Summary.Gap::reason).containsExactly("paused");
            }
        }
    }

    @Test
    @LongInCi
    void aTimeWithoutAnyDriverIsAGapAndNoStall() throws Exception {
        try (Fleet fleet = new Fleet(
                        directory,
                        TestServer.shared().loadedDatabase(),
                        TestServer.shared().emptyDatabase());
                LiveSoak soak = fleet.soak(1)) {
            Pgsoak only = fleet.addDriver();
            soak.awaitSeconds(3);
            assertThat(only.signal("TERM").exitStatus()).isZero();
            assertThat(soak.awaitFiring(AlertName.DRIVER_LOST).subject()).isEqualTo("drivers");

            fleet.addDriver();
            Summary summary = soak.awaitSeconds(3).end();

            assertThat(summary.committedNewOrders()).isEqualTo(fleet.newOrders());
            assertThat(summary.gaps()).extracting(Summary.Gap::reason).containsExactly("driver_lost");
            assertThat(summary.alerts()).noneMatch(alert -> alert.name() == AlertName.THROUGHPUT_STALL);
        }
    }
}
