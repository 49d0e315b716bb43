package io.pgsoak.load.driver;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A real standby, which pgsoak discovers, watches and reads on. */
class StandbyTest {
    @TempDir
    Path directory;

    @Test
    void readsGoThereAndItsLagConflictsAndFeedbackAreOnTheTimeline() throws Exception {
        try (TestServer primary = TestServer.withData()) {
            TestDatabase database = primary.loadedDatabase();
            database.execute("CREATE TABLE other AS SELECT 1 AS n");
            try (TestServer follower = primary.standby(Map.of(
                    "max_standby_streaming_delay", "0", "hot_standby_feedback", "on", "track_functions", "all"))) {
                TestDatabase standby = follower.database(database.address().database());
                standby.execute(
                        "ALTER SYSTEM SET primary_conninfo = '" + database.url() + "?application_name=follower:"
                                + standby.port() + "'",
                        "SELECT pg_reload_conf()");
                Await.until(
                        "it streams",
                        () -> database.number(
                                        "SELECT count(*) FROM pg_stat_replication WHERE state = 'streaming' AND application_name LIKE '%:%'")
                                == 1);
                String name = "127.0.0.1:" + standby.port();

                try (LiveSoak soak = new LiveSoak(
                        directory,
                        "target.url=" + database.url(),
                        "target.standbys=discover",
                        "workload.readsOnStandbys=true",
                        "sampling.interval=1s")) {
                    soak.awaitSeconds(2);
                    assertThat(soak.read(RunHistory::totals).total(Metric.STANDBY_CONFLICTS, name, "lock"))
                            .isZero();

                    try (Handle reader = standby.jdbi().open()) {
                        reader.execute("BEGIN; SELECT FROM other");
                        database.execute("TRUNCATE other");
                        Await.until(
                                "the conflict shows",
                                () -> soak.read(RunHistory::totals).total(Metric.STANDBY_CONFLICTS, name, "lock") == 1);
                    }
                    standby.execute("SELECT pg_wal_replay_pause()");
                    Await.until(
                            "the lag shows",
                            () -> soak.read(RunHistory::totals).last(Metric.STANDBY_UNREPLAYED_BYTES.of(name))
                                    > 100_000);
                    standby.execute("SELECT pg_wal_replay_resume()");

                    Summary summary = soak.end();
                    assertThat(summary.workload()).endsWith("reading on 1 standby");
                    assertThat(soak.read(RunHistory::totals).last(Metric.STANDBY_FEEDBACK.of(name)))
                            .isOne();
                    long reads = summary.transactionTypes().stream()
                            .filter(type ->
                                    Set.of("order_status", "stock_level").contains(type.type()))
                            .mapToLong(Summary.TransactionType::transactions)
                            .sum();
                    assertThat(reads).isPositive();
                    Await.until(
                            "the standby has counted those reads",
                            () -> standby.number(
                                            "SELECT coalesce(sum(calls), 0) FROM pg_stat_user_functions WHERE funcname IN ('tpcc_order_status', 'tpcc_stock_level')")
                                    == reads);
                }
            }
        }
    }
}
