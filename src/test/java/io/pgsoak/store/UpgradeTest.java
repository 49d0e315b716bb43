package io.pgsoak.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.io.Resources;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Run;
import io.pgsoak.os.Uptime;
import io.pgsoak.report.Json;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import io.pgsoak.report.compare.ComparedRun;
import io.pgsoak.report.export.ExportReader;
import io.pgsoak.report.page.ReportFormat;
import io.pgsoak.run.datadir.RetentionService;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.Simulation;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What release 0.1.0 stored. The fixture's README says how it was made. */
class UpgradeTest {
    private static final String FINISHED = "20261231-052035";
    private static final String STOPPED = "20261231-052254";
    private static final String UNFINISHED = "20261231-052310";

    /** A summary that was not sealed is judged by the present rules. */
    private static final List<String> JUDGEMENTS =
            List.of("verdict", "verdictReason", "notCovered", "secondsNeeded", "forecasts", "commitsLost");

    private Path directory;
    private Path file;

    @BeforeEach
    void unpack(@TempDir Path temporary) throws IOException {
        directory = temporary;
        file = directory.resolve("history.db");
        try (InputStream in = new GZIPInputStream(fixture("history.db.gz").openStream())) {
            Files.copy(in, file);
        }
    }

    @Test
    void itOpensWholeWithTheSameSummaries() throws IOException {
        assertWhole(Store.openIfPresent(file).orElseThrow());
    }

    @Test
    void itsExportIsReadAsTheRunThatItWasMadeOf() throws IOException {
        Path export = directory.resolve("export.json");
        try (InputStream in = new GZIPInputStream(fixture("export.json.gz").openStream())) {
            Files.copy(in, export);
        }

        ComparedRun run = new ExportReader().read(export);

        assertThat(run.id()).isEqualTo(STOPPED);
        assertThat(run.transactions())
                .isEqualTo(Json.read(Resources.toString(fixture(STOPPED + ".json"), UTF_8))
                        .path("transactions")
                        .asLong(-1));
    }

    @Test
    void itOpensWholeInThatReleasesPostgresTables() throws IOException {
        TestDatabase database = TestServer.shared().emptyDatabase();
        Flyway.configure()
                .dataSource(
                        "jdbc:postgresql://127.0.0.1:" + database.port() + "/"
                                + database.address().database(),
                        database.address().user(),
                        database.address().password())
                .schemas("pgsoak_history")
                .table("pgsoak_migrations")
                .locations("classpath:io/pgsoak/store/postgres")
                .target("1")
                .load()
                .migrate();
        try (Handle from = Sqlite.connect(file, Sqlite.Access.WRITE).open();
                Handle to = database.jdbi().open()) {
            // That release had no such table, and the copier reads it.
            from.execute("CREATE TEMPORARY TABLE facts (run_id, since)");
            to.execute("SET search_path = pgsoak_history");
            List.of(STOPPED, UNFINISHED, FINISHED).forEach(id -> RunCopier.copy(id, from, to));
        }

        assertWhole(Store.open(Configs.of("store.url=" + database.url()).store(), file));
    }

    @Test
    void itsUnfinishedRunResumesAndNoOtherLosesAFrame() throws Exception {
        TestDatabase database = TestServer.shared().emptyDatabase();
        database.execute(Resources.toString(fixture("tables.sql"), UTF_8));
        // The test's server has another address.
        Sqlite.connect(file, Sqlite.Access.WRITE)
                .useHandle(handle -> handle.execute(
                        "UPDATE runs SET configuration = replace(configuration, '57001/soak', ?) WHERE id = ?",
                        database.port() + "/" + database.address().database(),
                        UNFINISHED));
        long rows = database.number("SELECT count(*) FROM pgsoak.purchases_1");
        long frames = framesOfEndedRuns();

        try (LiveSoak soak = new LiveSoak(directory, Configs.of("target.url=" + database.url()))) {
            Summary summary = soak.awaitEnd();
            RetentionService.sweep(
                    Configs.of().store(), soak.context().store(), soak.context().dataDir(), Uptime.now(), () -> {});

            assertThat(summary.id()).isEqualTo(UNFINISHED);
            assertThat(summary.state()).isEqualTo(Run.State.FINISHED);
            assertThat(summary.seconds()).isEqualTo(24);
            assertThat(summary.transactions())
                    .isGreaterThan(printed(UNFINISHED).get("transactions").asLong());
            assertThat(summary.gaps()).extracting(Summary.Gap::reason).contains("daemon_down");
            assertThat(summary.commitsLost()).isIn(null, 0L);
            assertThat(soak.read(RunHistory::run).consistency().checks())
                    .isNotEmpty()
                    .allMatch(check -> check.example() == null);
        }
        assertThat(database.number("SELECT count(*) FROM pgsoak.purchases_1")).isGreaterThan(rows);
        assertThat(framesOfEndedRuns()).isEqualTo(frames);
    }

    @Test
    void aRunWithMoreSeriesThanAHeapHoldsKeepsItsTotalsAndItsPresentTables(@TempDir Path other) {
        try (Simulation run = new Simulation(other)) {
            Simulation.Server churn = second -> List.of(
                    new Reading(Metric.RELATION_SIZE_BYTES.of("s.p" + second, "table"), 8192),
                    new Reading(Metric.RELATION_SIZE_BYTES.of("s.old", "table"), 8192),
                    new Reading(Metric.AUTOVACUUMS.of("s.p" + second), 1, 0, 5),
                    new Reading(Metric.AUTOVACUUMS.of("s.q" + second), 2, 0, 5));
            run.run(10, second -> 10, churn);
            // Series are numbered on from this one, as if all those before it had come and gone.
            Sqlite.connect(other.resolve("history.db"), Sqlite.Access.WRITE)
                    .useHandle(handle -> handle.execute(
                            "INSERT INTO series VALUES (?, 1900000, 'server', 'dead_rows', '[\"s.gone\"]')",
                            Simulation.ID));
            Summary summary = run.run(590, second -> 10, churn).summary();

            assertThat(summary.autovacuums()).isEqualTo(360);
            assertThat(summary.relations()).extracting(Summary.Relation::name).containsOnly("s.old", "s.p595");
            assertThat(run.read(RunHistory::totals).all(Metric.AUTOVACUUMS)).hasSizeLessThan(40);
        }
    }

    private long framesOfEndedRuns() {
        return Sqlite.connect(file, Sqlite.Access.WRITE)
                .withHandle(handle -> handle.select(
                                "SELECT count(*) FROM (SELECT run_id FROM seconds UNION ALL SELECT run_id FROM minutes) WHERE run_id != ?",
                                UNFINISHED)
                        .mapTo(long.class)
                        .one());
    }

    private static void assertWhole(Store store) throws IOException {
        assertThat(store.runs(10)).extracting(Run::id).containsExactly(UNFINISHED, STOPPED, FINISHED);
        for (Run run : store.runs(10)) {
            ObjectNode then = printed(run.id());
            if (!run.id().equals(FINISHED)) {
                then.remove(JUDGEMENTS);
            }
            assertHolds(
                    Json.read(Json.write(
                            store.read(run.id(), Summarizer::summarize).orElseThrow())),
                    then,
                    run.id());
            assertThat(store.read(run.id(), history -> ReportFormat.HTML.of(history, false))
                            .orElseThrow())
                    .contains(run.setup().workload());
        }
    }

    /** Later releases may add fields. */
    private static void assertHolds(JsonNode now, JsonNode then, String path) {
        if (then.isObject()) {
            then.properties()
                    .forEach(field ->
                            assertHolds(now.path(field.getKey()), field.getValue(), path + "/" + field.getKey()));
        } else if (then.isArray()) {
            assertThat(now.size()).as(path).isEqualTo(then.size());
            for (int i = 0; i < then.size(); i++) {
                assertHolds(now.path(i), then.get(i), path + "/" + i);
            }
        } else {
            assertThat(now.toString()).as(path).isEqualTo(then.toString());
        }
    }

    private static ObjectNode printed(String id) throws IOException {
        return (ObjectNode) Json.read(Resources.toString(fixture(id + ".json"), UTF_8));
    }

    private static URL fixture(String name) {
        return Resources.getResource(UpgradeTest.class, "release-0.1.0/" + name);
    }
}
