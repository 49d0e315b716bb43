package io.pgsoak.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.LongInCi;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Real faults, in a table that gets 600 dead rows a second. */
@LongInCi
@Execution(ExecutionMode.CONCURRENT)
class TuneIT {
    private static final String SET_UP = """
            CREATE TABLE "Open jobs" (id int PRIMARY KEY, n int) WITH (%s);
            CREATE INDEX ON "Open jobs" (n);
            INSERT INTO "Open jobs" SELECT g, 0 FROM generate_series(1, 5000) g;
            """;
    private static final String OPTIONS =
            "SELECT coalesce(reloptions::text, '') FROM pg_class WHERE relname = 'Open jobs'";

    @TempDir
    Path directory;

    @Test
    void theTargetIsOnlyReadAndItsTwoFaultsAreCuredByTheSql() throws Exception {
        try (TestServer server = new TestServer(
                null, Map.of("autovacuum", "off", "autovacuum_naptime", "2s", "synchronous_commit", "off"))) {
            TestDatabase target = server.emptyDatabase();
            target.execute(SET_UP.formatted("autovacuum_vacuum_threshold = 9000000"));
            String before = target.text(OPTIONS);

            try (Pgsoak first = tune("fillfactor = 100", "--url=" + target.url())) {
                first.awaitLog("Step 2").signal("TERM").json(3);
            }
            assertThat(directory.resolve("fix.sql")).doesNotExist();
            try (Pgsoak tune = tune("fillfactor = 100", "--url=" + target.url())) {
                JsonNode report = tune.awaitLog("confirmation of").json(0);
                assertThat(tune.err()).doesNotContain("Step 1");
                assertThat(report.get("proved").asBoolean())
                        .as(report.toString())
                        .isTrue();
                assertThat(report.get("changes").findValuesAsText("setting"))
                        .containsExactly("autovacuum", "autovacuum_vacuum_threshold");
                assertThat(report.at("/changes/0/table").isNull()).isTrue();
                assertThat(report.at("/changes/1/table").asText()).isEqualTo("public.\"Open jobs\"");
                assertThat(report.get("after")).isNotEqualTo(report.get("before"));
                assertThat(directory
                                .resolve("var/experiments")
                                .resolve(report.get("id").asText())
                                .resolve("report.md"))
                        .content()
                        .contains("Proved")
                        .doesNotContain("inconclusive");
            }
            assertThat(target.text("SHOW autovacuum")).isEqualTo("off");
            assertThat(target.number("SELECT count(*) FROM pg_namespace WHERE nspname = 'pgsoak'"))
                    .isZero();

            psql(server, target, "fix.sql");
            Await.until("autovacuum is on", () -> target.text("SHOW autovacuum").equals("on"));
            assertThat(target.text(OPTIONS)).isEqualTo("{autovacuum_vacuum_threshold=50}");
            psql(server, target, "fix.undo.sql");
            Await.until(
                    "autovacuum is off", () -> target.text("SHOW autovacuum").equals("off"));
            assertThat(target.text(OPTIONS)).isEqualTo(before);
        }
    }

    @Test
    void theUsersServerIsPutBackAfterAKill() throws Exception {
        try (TestServer server = new TestServer(
                null, Map.of("autovacuum", "off", "autovacuum_naptime", "2s", "synchronous_commit", "off"))) {
            TestDatabase target = server.emptyDatabase();
            String[] flags = {"--url=" + target.url(), "--disturb-my-server"};
            try (Pgsoak first = tune("fillfactor = 100", flags)) {
                first.awaitLog("Step 2");
                Await.until(
                        "the change is made",
                        () -> target.text("SHOW autovacuum").equals("on"));
                first.signal("KILL").exitStatus();
            }
            try (Pgsoak tune = tune("fillfactor = 100", flags)) {
                assertThat(tune.awaitLog("confirmation of")
                                .json(0)
                                .get("changes")
                                .findValuesAsText("setting"))
                        .containsExactly("autovacuum");
            }
            Await.until("it is undone", () -> target.text("SHOW autovacuum").equals("off"));
            assertThat(target.number("SELECT count(*) FROM pg_file_settings WHERE sourcefile LIKE '%auto.conf'"))
                    .isZero();
        }
    }

    @Test
    void aHeldSnapshotEndsItAtOnceAndAHealthyLoadIsLeftAlone() throws Exception {
        try (Pgsoak tune = tune(
                "autovacuum_enabled = off",
                "--duration=40s",
                "--set=schedule=[{sql: BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1, for: 1h}]")) {
            JsonNode report = tune.json(1);
            assertThat(report.get("outcome").asText()).isEqualTo("no_cure");
            assertThat(report.get("steps")).hasSize(1);
            assertThat(report.get("remaining").findValuesAsText("what")).contains("horizon_held");
        }
        // The snapshot was given up only because the run ended.
        assertThat(Pgsoak.run(directory, "project", "--json")
                        .json(1)
                        .get("failures")
                        .toString())
                .contains("since the horizon is held");
        try (Pgsoak tune = tune("fillfactor = 100")) {
            assertThat(tune.json(0).get("changes")).isEmpty();
        }
        assertThat(Files.readAllLines(directory.resolve("fix.sql"))).allMatch(line -> line.startsWith("--"));
    }

    @Test
    void anotherFileIsNotOverwritten() throws Exception {
        try (Pgsoak tune = tune("fillfactor = 100", "--out=setup.sql")) {
            assertThat(tune.exitStatus()).isEqualTo(2);
            assertThat(directory.resolve("setup.sql")).content().startsWith("CREATE TABLE");
        }
    }

    private Pgsoak tune(String options, String... more) throws IOException {
        Files.writeString(directory.resolve("setup.sql"), SET_UP.formatted(options));
        Files.writeString(
                directory.resolve("update.sql"),
                "\\set id random(1, 4970)\nUPDATE \"Open jobs\" SET n = n + 1 WHERE id BETWEEN :id AND :id + 29;\n");
        Files.writeString(
                directory.resolve("run.yml"),
                "workload: {type: pgbench, setup: setup.sql, script: update.sql, clients: 1, rate: 20, duration: 30s}\nsampling: {interval: 1s}\nalerts: {window: 8s}\n");
        return Pgsoak.start(
                directory,
                Stream.concat(Stream.of("tune", "run.yml", "--out=fix.sql", "--json", "--port=0"), Stream.of(more))
                        .toArray(String[]::new));
    }

    private void psql(TestServer server, TestDatabase database, String file) throws Exception {
        Shell.run(
                        directory,
                        database.database().clientEnvironment(),
                        server.program("psql").toString(),
                        "-Xv",
                        "ON_ERROR_STOP=1",
                        "-f",
                        file)
                .succeeded();
    }
}
