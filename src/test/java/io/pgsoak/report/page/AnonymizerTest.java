package io.pgsoak.report.page;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Event;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Json;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.CompareOptions;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.compare.Comparer;
import io.pgsoak.report.compare.Comparison;
import io.pgsoak.report.compare.ComparisonGroups;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.SimulatedRuns;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every name here has the same word in it, which must be in no byte of what is published. */
class AnonymizerTest {
    private static final String CANARY = "canary";

    @Test
    void noNameOfARealRunIsLeft(@TempDir Path directory) throws Throwable {
        try (TestServer server =
                new TestServer(null, Map.of("max_prepared_transactions", "1", "cluster_name", "canarycluster"))) {
            server.emptyDatabase().execute("CREATE DATABASE canarydb");
            TestDatabase owner = server.database("canarydb");
            owner.execute(
                    "CREATE ROLE canaryrole LOGIN PASSWORD 'secret' IN ROLE pg_monitor",
                    "CREATE SCHEMA canaryschema AUTHORIZATION canaryrole",
                    "CREATE TABLE canaryschema.\"Canary (odd) table\" (canarycolumn int) WITH (fillfactor = 70)",
                    "CREATE TABLE canarytable AS SELECT generate_series(1, 100) AS i",
                    "CREATE INDEX canaryindex ON canarytable (i)",
                    "GRANT ALL ON canarytable TO canaryrole",
                    "CREATE EXTENSION pg_stat_statements",
                    "SELECT pg_create_physical_replication_slot('canaryslot', true)");
            Path script = Files.writeString(
                    directory.resolve("canaryscript.sql"), "UPDATE canarytable SET i = i WHERE i = 1;");
            Path failing = Files.writeString(
                    directory.resolve("canaryfailing.sql"), "SELECT CAST(i || 'canarydata' AS int) FROM canarytable;");
            String[] settings = {
                "target.url=postgres://canaryrole:secret@127.0.0.1:" + owner.port() + "/canarydb",
                "target.schema=canaryschema",
                "label=The canary patch",
                "dataDir=" + directory.resolve("canarydir"),
                "workload.type=pgbench",
                "workload.script=[" + script + "@5, " + failing + "]",
                "workload.variables.canaryvariable=1",
                "sampling.interval=1s",
                "sampling.queries.canary.length-2=SELECT 2",
                "limits.maxQuery.canary.length-2=1",
                "limits.minQuery.canarygauge=1",
                "limits.maxP99ByType.canaryscript=1ms",
                "sampling.queries.canarygauge=SELECT 1 FROM canarymissing",
                "schedule=[{sql: SELECT 'canarysql' FROM canaryabsent, at: 1s}, {sql: SELECT 1, name: Canary action}]"
            };
            try (LiveSoak soak = new LiveSoak(directory, settings);
                    Connection blocker = owner.database().connect("test");
                    Statement statement = blocker.createStatement()) {
                soak.awaitSeconds(2).command(new OperatorCommand.Note("The canary sings."));
                soak.after(
                        () -> owner.execute("ALTER ROLE canaryrole SET search_path = canarypath, public"),
                        Event.Kind.SETTING_CHANGED);
                soak.after(
                        () -> statement.execute("SET application_name = 'canary (app), two'; BEGIN; LOCK canarytable"),
                        Event.Kind.BLOCKING);
                soak.awaitFiring(AlertName.THROUGHPUT_STALL);
                statement.execute("ROLLBACK");
                soak.end();

                String plain = soak.read(history -> ReportFormat.HTML.of(history, false));
                assertThat(List.of(
                                "canarydb",
                                "canaryrole",
                                "canaryindex",
                                "canary (app)",
                                "canary sings",
                                "canary patch",
                                "canaryabsent",
                                "canarypath"))
                        .allMatch(plain::contains);
                String html = soak.read(history -> ReportFormat.HTML.of(history, true));
                assertClean(html);
                assertThat(html)
                        .contains(
                                "host_1:" + owner.port() + "/database_1",
                                "application_1",
                                "note_1",
                                "label_1",
                                "\"max_prepared_transactions\":\"1\"");
                assertClean(soak.read(history -> ReportFormat.MARKDOWN.of(history, true)));
                assertClean(Json.write(soak.read(ReportFormat.Anonymous::of)));

                ComparedRun real = soak.read(ComparedRun::of);
                try (Simulation other = SimulatedRuns.withoutVacuum(
                        Files.createDirectory(directory.resolve("other")), "canaryschema.canaryother")) {
                    Map<String, ComparedRun> runs = Map.of("a", real, "b", other.read(ComparedRun::of));
                    Comparison comparison = Comparer.compare(
                            ComparisonGroups.sides(List.of("a", "b"), id -> Optional.of(runs.get(id))),
                            CompareOptions.NONE);
                    assertThat(ComparisonPage.html(comparison)).contains("canaryscript", "Canary (odd)");
                    assertClean(ComparisonPage.html(ComparisonPage.anonymous(comparison)));
                }
            }
        }
    }

    @Test
    void aTableHasOneAliasInItsAlertItsAdviceAndItsCharts(@TempDir Path directory) {
        try (Simulation run = SimulatedRuns.withoutVacuum(directory, "\"Canary's\".\"canary. table\"")) {
            Summary summary = run.read(ReportFormat.Anonymous::of).summary();
            String alias = summary.relations().get(1).name();
            String html = run.read(history -> ReportFormat.HTML.of(history, true));

            assertThat(alias).matches("schema_\\d\\.table_\\d");
            assertThat(summary.alerts()).extracting(AlertView::subject).contains(alias);
            assertThat(summary.verdictReason()).contains("Vacuum behind on", alias);
            assertThat(html)
                    .contains("\"" + alias + "\":{", "\"label\":\"" + alias + "\"", "\"subject\":\"" + alias + "\"");
            assertClean(html);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            canaryapp | pid 7 (canaryapp, idle in transaction) in database "Canary db" has held | pid 7 (application_1, idle in transaction) in database database_1 has held
            canary's id | The prepared transaction 'canary''s id' waits: ROLLBACK PREPARED 'canary''s id'; | The prepared transaction 'name_1' waits: ROLLBACK PREPARED 'name_1';
            canaryslot | The slot canaryslot is idle: SELECT pg_drop_replication_slot('canaryslot'); | The slot slot_1 is idle: SELECT pg_drop_replication_slot('slot_1');
            canaryapp@10.1.2.3 | canaryapp@10.1.2.3 lags, as does [fd00::7]. | application_1@host_1 lags, as does [host_3].
            s.canary at node canarynode:5432 | The same goes for s.canary2 (TOAST). | The same goes for schema_1.table_1 (TOAST).
            canarydriver:77 | The driver canarydriver:77 has fallen silent. | The driver host_1:77 has fallen silent.
            server | It runs for user canaryrole in database canarydb, from 10.1.2.3. | It runs for user role_1 in database database_1, from host_1.
            s.canary | into the column canaryid of s.canary (integer): ALTER TABLE s.canary ALTER canaryid TYPE bigint; | into the column name_1 of schema_1.table_1 (integer): ALTER TABLE schema_1.table_1 ALTER name_1 TYPE bigint;
            server | Process 9 ('postgres: canaryrole canarydb [local] idle') grows. | Process 9 ('name_1') grows.
            server | GRANT pg_monitor TO canary; see /srv/canary/log. | GRANT pg_monitor TO role_1; see name_1.
            server | pid 7 (server) waits for the server. | pid 7 (application_1) waits for the server.
            server | Run 'pgsoak verify' on 15.18 at 12:00:03; set target.diskCapacity and work_mem = '4MB' for pg_catalog.pg_class, 3 MB/s. | Run 'pgsoak verify' on 15.18 at 12:00:03; set target.diskCapacity and work_mem = '4MB' for pg_catalog.pg_class, 3 MB/s.
            """)
    void namesAreFoundInTheSentencesOfAlerts(String subject, String evidence, String expected) {
        JsonNode alert = new Anonymizer("").apply(Json.tree(Map.of("subject", subject, "evidence", evidence)));
        assertClean(alert.toString());
        assertThat(alert.path("evidence").asText().replaceAll("_\\d", "")).isEqualTo(expected.replaceAll("_\\d", ""));
    }

    private static void assertClean(String published) {
        assertThat(Pattern.compile("(?is).{0,80}(" + CANARY + "|127\\.0\\.0\\.1).{0,40}")
                        .matcher(published)
                        .results()
                        .map(MatchResult::group))
                .isEmpty();
    }

    @Test
    void aLimitKeepsItsKeyAndLosesItsScriptThoughThatIsACommonWord() {
        String text = "The 99th percentile of latency of table is 2 ms, which meets limits.maxP99ByType.table = 1 s.";
        JsonNode hidden = Html.anonymize(Json.tree(Map.of("workload", "pgbench table, 4 clients", "text", text)));
        assertThat(hidden.path("workload").asText()).isEqualTo("pgbench script_1, 4 clients");
        assertThat(hidden.path("text").asText()).isEqualTo(text.replace("table", "script_1"));
    }
}
