package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What a transaction in another database holds in this one, which depends on the version. */
@Execution(ExecutionMode.CONCURRENT)
class OtherDatabaseTest {
    @TempDir
    Path directory;

    /** A hot table: 200 updates a second of 20 rows. */
    private LiveSoak soak(TestDatabase database, String tableOptions) throws IOException {
        return new LiveSoak(
                directory,
                "target.url=" + database.url(),
                "workload.type=pgbench",
                "workload.setup="
                        + Files.writeString(
                                directory.resolve("setup.sql"),
                                "CREATE TABLE hot (id int PRIMARY KEY, n int) " + tableOptions
                                        + "; INSERT INTO hot SELECT generate_series(1, 20), 0;"),
                "workload.script=" + Files.writeString(directory.resolve("bump.sql"), "UPDATE hot SET n = n + 1;"),
                "workload.rate=10",
                "workload.clients=1",
                "sampling.interval=1s",
                "alerts.window=10s",
                "alerts.thresholds.deadRows=2000");
    }

    @Test
    @LongInCi
    void aWriteTransactionIsBlamedOnlyOnceVacuumsLeaveRows() throws Exception {
        try (TestServer server = new TestServer(null, Map.of())) {
            TestDatabase database = server.emptyDatabase();
            TestDatabase other = server.emptyDatabase();
            try (LiveSoak soak = soak(database, "");
                    Handle holder = other.jdbi().open();
                    Handle reader = database.jdbi().open()) {
                soak.awaitSeconds(1);
                holder.execute("BEGIN; SELECT txid_current()");
                assertThat(soak.awaitSeconds(22).summary().alerts())
                        .noneMatch(alert -> alert.name().topic() == AlertName.Topic.BLOAT);

                // A snapshot that is taken now reaches back to that transaction.
                reader.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
                Alert alert = soak.awaitFiring(AlertName.HORIZON_HELD, Alert::isUnresolvedProblem);
                assertThat(alert.diagnosis().cause()).isEqualTo(Cause.OPEN_TRANSACTION);
                assertThat(alert.diagnosis().evidence())
                        .contains("in database " + other.address().database());
            }
        }
    }

    @ParameterizedTest
    @MethodSource("io.pgsoak.testing.TestServer#versions")
    @LongInCi
    void aSnapshotStopsPruningOnVersion13Alone(String version) throws Exception {
        try (TestServer server = new TestServer(TestServer.binDirOf(version), Map.of())) {
            TestDatabase database = server.emptyDatabase();
            TestDatabase other = server.emptyDatabase();
            try (LiveSoak soak = soak(database, "WITH (autovacuum_vacuum_threshold = 100000)");
                    Handle holder = other.jdbi().open()) {
                soak.awaitSeconds(1);
                holder.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1");
                if (database.number("SELECT current_setting('server_version_num')::int") < 140_000) {
                    assertThat(soak.awaitFiring(AlertName.HORIZON_HELD, Alert::isUnresolvedProblem)
                                    .diagnosis()
                                    .evidence())
                            .contains(
                                    "pgsoak.hot",
                                    "in database " + other.address().database(),
                                    "stops pruning");
                } else {
                    assertThat(soak.awaitSeconds(22).firing(AlertName.HORIZON_HELD))
                            .isEmpty();
                    assertThat(database.number("SELECT pg_relation_size('pgsoak.hot')"))
                            .isLessThan(100_000);
                }
            }
        }
    }
}
