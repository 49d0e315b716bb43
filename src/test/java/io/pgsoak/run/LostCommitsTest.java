package io.pgsoak.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.AlertName;
import io.pgsoak.os.Signals;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Commits that a real crash or failover loses, in each workload. */
@Execution(ExecutionMode.CONCURRENT)
class LostCommitsTest {
    private static final Map<String, String> ASYNCHRONOUS = Map.of(
            "synchronous_commit",
            "off",
            "autovacuum",
            "off",
            "bgwriter_lru_maxpages",
            "0",
            "shared_buffers",
            "64MB",
            "wal_buffers",
            "16MB");

    private static final String TABLE = """
            CREATE TABLE log (id bigserial PRIMARY KEY);
            CREATE FUNCTION write() RETURNS void LANGUAGE sql AS 'INSERT INTO log DEFAULT VALUES';""";

    private static final String LOGGED = "SELECT count(*) FROM pgsoak.log";

    static Stream<Arguments> loads() {
        Stream<Arguments> scripts = TestServer.versions().stream()
                .map(version -> Arguments.of(version, "BEGIN;\nINSERT INTO log DEFAULT VALUES;\nEND;", LOGGED));
        return Stream.concat(
                scripts,
                Stream.of(
                        Arguments.of("usual", "INSERT INTO log DEFAULT VALUES RETURNING id \\gset", LOGGED),
                        Arguments.of("usual", "SELECT write();", LOGGED),
                        Arguments.of("usual", "tpcc", "SELECT sum(d_next_o_id) FROM pgsoak.district"),
                        Arguments.of(
                                "usual",
                                "insert",
                                "SELECT count(DISTINCT transactionid / 10000) FROM pgsoak.purchases_1"),
                        Arguments.of("usual", "ingest", "SELECT count(DISTINCT batch) FROM pgsoak.readings")));
    }

    @ParameterizedTest
    @MethodSource("loads")
    void aCrashInAPauseIsFoundAtTheEnd(String version, String load, String count, @TempDir Path directory)
            throws Exception {
        try (TestServer server = new TestServer(TestServer.binDirOf(version), ASYNCHRONOUS)) {
            TestDatabase database = server.database("postgres");
            try (LiveSoak soak = soak(directory, database.url(), load)) {
                soak.awaitSeconds(1);
                database.execute("CHECKPOINT");
                ProcessHandle walWriter = TestServer.walWriterOf(server.postmaster());
                Signals.send("STOP", List.of(walWriter));
                soak.awaitSeconds(2);
                pause(soak, database);
                long acknowledged = database.number(count);
                crash(walWriter, database);
                long lost = acknowledged - database.number(count);

                Summary summary = soak.end();

                assertThat(lost).isGreaterThan(10);
                // A query's writes show only in the ids that pgsoak has seen, and its last second may be missing.
                assertThat(summary.commitsLost()).isBetween(load.startsWith("SELECT") ? 1 : lost - 2, lost);
                assertThat(summary.alerts()).extracting(AlertView::name).contains(AlertName.COMMITS_LOST);
                assertThat(summary.alerts()).extracting(AlertView::name).doesNotContain(AlertName.DATA_INCONSISTENT);
            }
        }
    }

    @Test
    void aCrashUnderLoadLosesNoSynchronousCommitAndARollbackIsNone(@TempDir Path directory) throws Exception {
        String script = """
                INSERT INTO log DEFAULT VALUES;
                UPDATE log SET id = 0 WHERE id < 0;
                BEGIN;
                INSERT INTO log DEFAULT VALUES;
                ROLLBACK;
                SELECT 1;""";
        try (TestServer server = new TestServer(null, Map.of());
                LiveSoak soak = soak(directory, server.database("postgres").url(), script)) {
            soak.awaitSeconds(2);
            crash(TestServer.walWriterOf(server.postmaster()), server.database("postgres"));

            Summary summary = soak.awaitSeconds(3).end();

            assertThat(summary.outages()).isNotEmpty();
            assertThat(summary.commitsLost()).isZero();
        }
    }

    /** A subtransaction's id counts as a survivor, and so hides a small loss. */
    @Test
    void aLossThatOtherIdsMayHideIsNeverZero(@TempDir Path directory) throws Exception {
        try (TestServer server = new TestServer(null, ASYNCHRONOUS);
                LiveSoak soak = soak(
                        directory,
                        server.database("postgres").url(),
                        "BEGIN;\nSAVEPOINT a;\nINSERT INTO log DEFAULT VALUES;\nEND;")) {
            soak.awaitSeconds(2);
            crash(TestServer.walWriterOf(server.postmaster()), server.database("postgres"));

            Summary summary = soak.awaitSeconds(3).end();

            long lost = summary.transactions() - server.database("postgres").number(LOGGED);
            if (summary.commitsLost() == null) {
                assertThat(SummaryText.render(summary)).contains("Lost commits cannot be ruled out");
            } else {
                assertThat(summary.commitsLost())
                        .isBetween(Math.min(1, lost), Math.max(0, lost) + summary.unknownOutcomes());
            }
        }
    }

    @Test
    @LongInCi
    void aStandbyThatLagsLosesAScriptsCommitsWhilePgsoakIsDownToo(@TempDir Path directory) throws Exception {
        try (TestServer primary = new TestServer(null, Map.of());
                TestServer standby = primary.standby(Map.of())) {
            TestDatabase old = primary.database("postgres");
            TestDatabase successor = standby.database("postgres");
            String both = old.url().replace(":" + old.port(), ":" + old.port() + ",127.0.0.1:" + successor.port());
            String script = "INSERT INTO log DEFAULT VALUES;";
            try (LiveSoak soak = soak(directory, both, script)) {
                soak.awaitSeconds(2);
                successor.execute("ALTER SYSTEM SET primary_conninfo = ''", "SELECT pg_reload_conf()");
                soak.awaitSeconds(3);
            }
            long acknowledged = old.number(LOGGED);
            Signals.send("QUIT", List.of(primary.postmaster()));
            successor.execute("SELECT pg_promote()");
            long lost = acknowledged - successor.number(LOGGED);
            // Another application takes the lost ids again.
            successor.execute("DO $$ BEGIN FOR i IN 1..1000 LOOP PERFORM txid_current(); COMMIT; END LOOP; END $$");

            try (LiveSoak soak = soak(directory, both, script)) {
                Summary summary = soak.awaitSeconds(1).end();

                assertThat(summary.commitsLost()).isBetween(1L, lost);
                assertThat(summary.verdict()).isEqualTo(Verdict.Answer.UNSUSTAINABLE);
            }
        }
    }

    @Test
    void aServerThatAcceptsNoWritesAtTheEndLeavesTheCountUnknown(@TempDir Path directory) throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        try (LiveSoak soak = soak(directory, database.url(), "INSERT INTO log DEFAULT VALUES;")) {
            pause(soak.awaitSeconds(1), database);
            assertThat(soak.summary().commitsLost()).isZero();
            database.execute(
                    "ALTER DATABASE " + database.address().database() + " SET default_transaction_read_only = on");

            Summary summary = soak.end();
            assertThat(summary.commitsLost()).isNull();
            assertThat(summary.notCovered()).anyMatch(text -> text.startsWith("Lost commits cannot be ruled out"));
        }
    }

    private static LiveSoak soak(Path directory, String url, String load) throws IOException {
        List<String> keys = new ArrayList<>(List.of("target.url=" + url));
        switch (load) {
            case "tpcc" -> {}
            case "insert" ->
                keys.addAll(List.of("workload.type=insert", "workload.insert.tables=1", "workload.insert.batchRows=5"));
            case "ingest" -> keys.addAll(List.of("workload.type=ingest", "workload.ingest.batchRows=5"));
            default ->
                keys.addAll(List.of(
                        "workload.type=pgbench",
                        "workload.setup=" + Files.writeString(directory.resolve("setup.sql"), TABLE),
                        "workload.script=" + Files.writeString(directory.resolve("script.sql"), load)));
        }
        return new LiveSoak(directory, keys.toArray(String[]::new));
    }

    private static void pause(LiveSoak soak, TestDatabase database) throws Exception {
        soak.command(new OperatorCommand.Pause());
        Await.until(
                "the clients have gone",
                () -> database.number(
                                "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'pgsoak load'")
                        == 0);
    }

    private static void crash(ProcessHandle process, TestDatabase database) throws Exception {
        process.destroyForcibly();
        Await.until("the server has recovered", () -> {
            try {
                return database.number("SELECT count(pg_last_wal_replay_lsn())") == 1;
            } catch (JdbiException e) {
                return false;
            }
        });
    }
}
