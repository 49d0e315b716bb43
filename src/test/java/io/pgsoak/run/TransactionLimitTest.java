package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.pgsoak.config.LoadConfig;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.model.Run;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionLimitTest {
    @Test
    void aRunEndsAfterExactlySoManyAcrossARestartAndFailuresDoNotCount(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute("CREATE TABLE log (n bigint CHECK (n % 100 != 0))", "CREATE SEQUENCE turn");
        Path script = Files.writeString(directory.resolve("log.sql"), "INSERT INTO log VALUES (nextval('turn'));");
        String[] keys = {
            "target.url=" + database.url(),
            "workload.type=pgbench",
            "workload.script=" + script,
            "workload.rate=100",
            "workload.transactions=777"
        };
        try (LiveSoak first = new LiveSoak(directory, keys).awaitSeconds(1)) {
            assertThat(first.status().left()).isNotNull();
        }
        try (LiveSoak second = new LiveSoak(directory, keys)) {
            Summary summary = second.awaitEnd();
            assertThat(summary.state()).isEqualTo(Run.State.FINISHED);
            assertThat(summary.transactions()).isEqualTo(777).isEqualTo(database.number("SELECT count(*) FROM log"));
            assertThat(summary.errors()).isEqualTo(7);
            assertThat(second.isDue()).isFalse();
        }
    }

    @Test
    void ofADurationAndANumberTheLaterCounts() {
        LoadConfig counted =
                Configs.of("workload.duration=1h", "workload.transactions=5").load();
        LoadConfig timed =
                Configs.of("workload.transactions=5", "workload.duration=1h").load();
        LoadConfig asked = Configs.of("workload.transactions=5")
                .lasting(Duration.ofHours(1))
                .load();
        assertThat(Stream.of(counted, timed, asked).map(load -> load.duration() + " " + load.transactions()))
                .containsExactly("null 5", "PT1H null", "PT1H null");
    }

    @Test
    void thePartialLastSecondCountsInTheTotalsAndLowersNoRate(@TempDir Path directory) {
        try (Simulation run = new Simulation(directory, "workload.transactions=1003", "limits.minTps=99.5")) {
            Summary summary = run.run(11, second -> second < 10 ? 100 : 3).summary();
            assertThat(summary.transactions()).isEqualTo(1003);
            assertThat(summary.seconds()).isCloseTo(10.03, within(1e-4));
            assertThat(summary.throughput().tps()).isCloseTo(100, within(1e-3));
            assertThat(summary.throughput().minTps()).isCloseTo(100, within(1e-3));
            assertThat(summary.throughput().cv()).isCloseTo(0, within(1e-3));
            assertThat(summary.limits()).extracting(LimitResult::passed).containsExactly(true);
            assertThat(run.restartAfter(1).engine().transactionsLeft()).hasValue(0);
        }
    }
}
