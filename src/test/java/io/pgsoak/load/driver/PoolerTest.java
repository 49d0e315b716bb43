package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SoakException;
import io.pgsoak.postgres.Pooling;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.PgBouncer;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Load through real PgBouncers, while sampling goes direct. */
class PoolerTest {
    @TempDir
    Path directory;

    static List<String> programs() {
        assumeTrue(!PgBouncer.programs().isEmpty(), "PgBouncer is not installed");
        return PgBouncer.programs();
    }

    @ParameterizedTest
    @MethodSource("programs")
    void theLoadIsSpreadOverTwoAndAQueueInOneIsAStallsCause(String program) throws Exception {
        TestDatabase database = TestServer.shared().loadedDatabase();
        long before = database.number("SELECT sum(d_next_o_id) FROM pgsoak.district");
        try (PgBouncer one = new PgBouncer(program, directory, database, 2);
                PgBouncer other = new PgBouncer(program, directory, database, 2);
                LiveSoak soak = new LiveSoak(
                        directory,
                        "target.url=" + database.url(),
                        "target.entryPoints=[" + one.front().url() + ", "
                                + other.front().url() + "]",
                        "workload.clients=8")) {
            soak.awaitSeconds(4);
            assertThat(soak.summary().alerts()).noneMatch(alert -> alert.cause() == Cause.POOL_WAIT);

            List.of(one, other).forEach(pooler -> pooler.order("PAUSE"));
            Await.until(
                    "the stall is put down to the pooler",
                    () -> soak.firing(AlertName.THROUGHPUT_STALL)
                            .filter(stall -> stall.diagnosis().cause() == Cause.POOL_WAIT)
                            .isPresent());
            List.of(one, other).forEach(pooler -> pooler.order("RESUME"));
            Summary summary = soak.awaitSeconds(1).end();

            assertThat(summary.errors()).isZero();
            assertThat(summary.committedNewOrders())
                    .isEqualTo(database.number("SELECT sum(d_next_o_id) FROM pgsoak.district") - before);
            assertThat(summary.workload())
                    .contains("through 2 poolers")
                    .doesNotContain(database.address().password());
            assertThat(summary.workload().contains("without prepared statements"))
                    .isEqualTo(!PgBouncer.keepsStatements(program));
            assertThat(soak.read(RunHistory::totals)
                            .all(Metric.POOL_WAITING_CLIENTS)
                            .values())
                    .hasSize(2)
                    .allMatch(waiting -> waiting.max() >= 4);
            assertThat(soak.read(RunHistory::run).setup().configuration())
                    .doesNotContain(database.address().password());
        }
    }

    @ParameterizedTest
    @MethodSource("programs")
    void aPoolerIsNoTargetAndLeavesNothingInItsSessions(String program) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        try (PgBouncer pooler = new PgBouncer(program, directory, database, 1)) {
            assertThatThrownBy(() -> pooler.front().database().checkServer())
                    .isInstanceOf(SoakException.class)
                    .hasMessageContaining("is a pooler");
            assertThat(Pooling.behind(pooler.front().database()))
                    .isEqualTo(PgBouncer.keepsStatements(program) ? Pooling.PREPARING : Pooling.PLAIN);
            assertThat(Pooling.behind(database.database())).isEqualTo(Pooling.NONE);

            try (LiveSoak soak = new LiveSoak(
                    directory,
                    "target.url=" + database.url(),
                    "target.entryPoints=" + pooler.front().url(),
                    "workload.type=pgbench")) {
                Summary summary = soak.awaitSeconds(1).end();
                assertThat(summary.errors()).isZero();
                assertThat(summary.transactions())
                        .isPositive()
                        .isEqualTo(database.number("SELECT count(*) FROM pgsoak.pgbench_history"));
            }
            try (Handle session =
                    pooler.front().database().unprepared().jdbi("test").open()) {
                assertThat(session.select("SHOW search_path")
                                .mapTo(String.class)
                                .one())
                        .doesNotContain("pgsoak");
            }
        }
    }
}
