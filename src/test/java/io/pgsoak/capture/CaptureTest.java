package io.pgsoak.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Maps;
import io.pgsoak.app.Defaults;
import io.pgsoak.config.Config;
import io.pgsoak.config.ConfigTree;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Fidelity;
import io.pgsoak.model.SourceFigures;
import io.pgsoak.report.Summary;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Cases;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.LiveSoak;
import io.pgsoak.testing.PgBouncer;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A real application is captured in three ways at once, and each twin is run. */
@ParameterizedClass
@MethodSource("io.pgsoak.testing.TestServer#versions")
class CaptureTest {
    private static final String CONSTRAINTS = """
            SELECT string_agg(name, chr(10) ORDER BY name) FROM (
                SELECT conrelid::regclass || pg_get_constraintdef(oid) FROM pg_constraint
                WHERE oid >= 16384 AND conrelid::regclass::text !~ 'pgsoak_' AND contype != 'n'
                UNION ALL SELECT pg_get_indexdef(indexrelid) FROM pg_index WHERE indexrelid::regclass::text !~ '^pg_'
                UNION ALL SELECT relname || reloptions::text FROM pg_class WHERE oid >= 16384 AND relkind = 'r'
                UNION ALL SELECT tgname FROM pg_trigger WHERE NOT tgisinternal) all_of_them (name)""";

    private static TestServer server;
    private static TestDatabase source;
    private static Path folders;
    private static String pooledSettings;

    @org.junit.jupiter.params.Parameter
    String version;

    @BeforeParameterizedClassInvocation
    static void capture(String version, @TempDir Path directory) throws Exception {
        folders = directory;
        server = new TestServer(TestServer.binDirOf(version), Map.of("checkpoint_timeout", "1h"));
        source = server.emptyDatabase();
        source.execute("CREATE EXTENSION pg_stat_statements");
        try (Shop shop = new Shop(source)) {
            TestDatabase reader = source.asNewRole("IN ROLE pg_monitor");
            source.execute(
                    "GRANT USAGE ON SCHEMA \"Sales Dept\" TO "
                            + reader.address().user(),
                    "GRANT SELECT ON ALL TABLES IN SCHEMA public, \"Sales Dept\" TO "
                            + reader.address().user(),
                    "ALTER ROLE " + reader.address().user() + " SET default_transaction_read_only = on");
            Await.until(
                    "the load is counted",
                    () -> source.number("SELECT pg_stat_get_tuples_deleted('jobs'::regclass)") > 100);
            try (PgBouncer pooler = new PgBouncer(PgBouncer.programs().get(0), directory, reader, 1)) {
                List<FutureTask<Capture.Written>> captures = Map.of(
                                "direct", reader, "pooled", pooler.front(), "bare", source.asNewRole(""))
                        .entrySet()
                        .stream()
                        .map(way -> new FutureTask<>(() -> capture(
                                way.getValue(), way.getKey(), 10, way.getKey().equals("pooled") ? 0.5 : 1)))
                        .toList();
                captures.forEach(capture -> new Thread(capture).start());
                for (FutureTask<Capture.Written> capture : captures) {
                    capture.get();
                }
                pooledSettings = new TestDatabase(
                                pooler.front().database().unprepared().address())
                        .text(
                                "SELECT current_setting('search_path') || current_setting('statement_timeout') || (SELECT count(*) FROM pg_prepared_statements)");
            }
        }
    }

    private static Capture.Written capture(TestDatabase database, String name, int seconds, double scale)
            throws InterruptedException {
        return new Capture(database.address(), Duration.ofSeconds(seconds), folders.resolve(name), scale)
                .run(() -> false, done -> {});
    }

    @AfterParameterizedClassInvocation
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"direct", "pooled", "bare"})
    void theTwinHasTheSchemaAndWritesAsTheSourceDoesWithNoneOfItsValues(String way, @TempDir Path directory)
            throws Exception {
        try (Stream<Path> files = Files.walk(folders.resolve(way))) {
            assertThat(files.filter(Files::isRegularFile))
                    .hasSizeGreaterThan(10)
                    .allSatisfy(file -> assertThat(file)
                            .content()
                            .doesNotContainIgnoringCase(Shop.MARKER)
                            .doesNotContain("7a716d61726b6572", "987654321"));
        }
        TestDatabase target = server.emptyDatabase();
        Summary summary;
        try (LiveSoak soak = new LiveSoak(directory, config(way, target))) {
            summary = soak.awaitEnd();
        }
        assertThat(summary.errors()).isZero();
        assertThat(target.text(CONSTRAINTS).lines())
                .containsExactlyElementsOf(source.text(CONSTRAINTS).lines().toList());
        // The counters of a short capture lag by up to a second at each end, so the rates are held to the application's
        // own ratios.
        Map<String, Fidelity.Table> tables = Maps.uniqueIndex(summary.fidelity().tables(), Fidelity.Table::table);
        double turns = tables.get("public.jobs").inserts().twin();
        assertThat(turns).isCloseTo(tables.get("public.jobs").inserts().source(), withinPercentage(25));
        assertThat(Map.of(
                        "jobs", tables.get("public.jobs").deletes().twin(),
                        "customers", tables.get("public.customers").updates().twin(),
                        "orders",
                                2
                                        * tables.get("\"Sales Dept\".\"Orders\"")
                                                .inserts()
                                                .twin(),
                        "lines", tables.get("\"Sales Dept\".lines").inserts().twin(),
                        "products", 2 * tables.get("public.products").updates().twin(),
                        "audit", 2 * tables.get("public.audit").inserts().twin(),
                        "events", 3 * tables.get("public.events").inserts().twin()))
                .allSatisfy((table, rate) -> assertThat(rate).as(table).isCloseTo(turns, withinPercentage(15)));
        assertThat(tables.values())
                .noneMatch(table -> table.hotShare().differs() || table.bytes().differs());
        assertThat(target.number("SELECT count(*) FROM customers")).isEqualTo(way.equals("pooled") ? 2500 : 5000);
        assertThat(target.number("SELECT pg_table_size('jobs') / (1000 * count(*)) FROM jobs"))
                .as("the starved queue's bloat")
                .isGreaterThan(5);
        if (way.equals("direct")) {
            assertShapeOfData(target);
            assertThat(target.number("SELECT count(*) FROM staging")).isLessThan(400);
        }
    }

    private static void assertShapeOfData(TestDatabase target) {
        for (String figure : List.of(
                "count(nickname) FROM customers",
                "count(DISTINCT nickname) FROM customers",
                "count(DISTINCT score) FROM customers",
                "count(*) FROM customers WHERE tier = 'gold'",
                "sum(pg_column_size(manual)) FROM products",
                "count(*) FROM events_old",
                "avg(pg_column_size(details))::int FROM \"Sales Dept\".\"Orders\"")) {
            assertThat(target.number("SELECT " + figure))
                    .as(figure)
                    .isCloseTo(source.number("SELECT " + figure), withinPercentage(20));
        }
    }

    @Test
    void statementsAreGroupedAsTheApplicationSentThemAndThoseNotRunAreNamed() throws IOException {
        try (Stream<Path> scripts = Files.list(folders.resolve("direct/scripts"))) {
            List<String> texts = new ArrayList<>();
            for (Path script : scripts.toList()) {
                texts.add(Files.readString(script));
            }
            assertThat(texts)
                    .hasSize(8)
                    .anyMatch(text -> text.contains("SELECT address FROM paying WHERE tenant_id = "));
            assertThat(texts)
                    .filteredOn(text -> text.startsWith("BEGIN;"))
                    .singleElement()
                    .asString()
                    .containsSubsequence(
                            "SELECT stock FROM products",
                            "INTO \"Sales Dept\".\"Orders\"",
                            "INTO \"Sales Dept\".lines",
                            "UPDATE public.products",
                            "COMMIT;");
        }
        assertThat(folders.resolve("direct/README.md")).content().contains("It calls a routine", "CALL log_event(?)");
    }

    @Test
    void whatCouldNotBeUsedIsSaidAndAPoolersSessionIsLeftAsItWas() {
        assertThat(folders.resolve("bare/README.md"))
                .content()
                .contains("No statement could be read", "GRANT pg_monitor", "pg_dump needs SELECT");
        assertThat(folders.resolve("pooled/README.md")).content().contains("pg_dump would leave its settings");
        assertThat(pooledSettings).isEqualTo("\"$user\", public00");
    }

    @Test
    void aTwinThatWritesOtherwiseIsNotSustainable(@TempDir Path directory) throws Exception {
        Config config = config(
                "direct",
                server.emptyDatabase(),
                "workload.script=" + folders.resolve("direct/scripts/update_customers.sql"),
                "workload.duration=3s");
        try (LiveSoak soak = new LiveSoak(directory, config)) {
            Check check = Cases.check(soak.awaitEnd().checks(), "fidelity");
            assertThat(check.status()).isEqualTo(Check.Status.UNKNOWN);
            assertThat(check.evidence()).contains("inserts into public.jobs, 0 against", "updates of public.customers");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTableBloatsInTheTwinIfASnapshotHeldItInTheSource(boolean held, @TempDir Path directory) throws Exception {
        TestDatabase queue = server.emptyDatabase();
        queue.execute(
                "CREATE TABLE counter (id int PRIMARY KEY, n int, pad char(500))",
                "INSERT INTO counter VALUES (1, 0, '')",
                "ANALYZE");
        FutureTask<Capture.Written> capture = new FutureTask<>(() -> capture(queue, "held-" + held, 4, 1));
        try (Handle holder = queue.jdbi().open();
                Handle load = queue.jdbi().open()) {
            holder.execute(held ? "BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT 1" : "SELECT 1");
            new Thread(capture).start();
            while (!capture.isDone()) {
                load.execute("UPDATE counter SET n = n + 1");
                Thread.sleep(5);
            }
        }
        SourceFigures.Table figures = capture.get().source().tables().get(0);
        TestDatabase target = server.emptyDatabase();
        try (LiveSoak soak = new LiveSoak(directory, config("held-" + held, target, "workload.duration=4s"))) {
            long updates = soak.awaitEnd().transactions();
            assertThat(figures.growthBytes() > 100_000).isEqualTo(held);
            assertThat(target.number("SELECT pg_relation_size('counter')") / updates)
                    .as("bytes an update")
                    .isBetween(held ? 400L : 0, held ? 900L : 200);
        }
    }

    @Test
    void anEmptyQueueWithoutVacuumGrowsByAsMuchInTheTwin(@TempDir Path directory) throws Exception {
        TestDatabase queue = server.emptyDatabase();
        queue.execute(
                "CREATE EXTENSION pg_stat_statements",
                "CREATE TABLE jobs (id bigserial PRIMARY KEY, at timestamptz NOT NULL, payload char(200) NOT NULL) WITH (autovacuum_enabled = false)",
                "CREATE INDEX ON jobs (at)");
        FutureTask<Capture.Written> capture = new FutureTask<>(() -> capture(queue, "empty-queue", 6, 1));
        try (Handle load = queue.jdbi().open()) {
            new Thread(capture).start();
            for (int id = 1; !capture.isDone(); id++) {
                load.execute("INSERT INTO jobs (at, payload) VALUES (now(), '')");
                load.execute("UPDATE jobs SET at = now() WHERE id = ?", id);
                load.execute("DELETE FROM jobs WHERE id = ?", id);
                Thread.sleep(3);
            }
        }
        SourceFigures source = capture.get().source();
        TestDatabase target = server.emptyDatabase();
        // A busy machine does fewer in the same time, and prunes at other moments.
        long transactions = Math.round(6 * config("empty-queue", target).load().rate());
        try (LiveSoak soak =
                new LiveSoak(directory, config("empty-queue", target, "workload.transactions=" + transactions))) {
            soak.awaitEnd();
        }
        SourceFigures.Table jobs = source.tables().get(0);
        assertThat((double) target.number("SELECT pg_table_size('jobs')"))
                .isLessThan(2.0 * (jobs.bytes() + jobs.growthBytes()))
                .isGreaterThan(jobs.growthBytes() / 2.0);
    }

    @Test
    void aRateIsAMultipleOfTheCapturedOne() throws IOException {
        assertThat(config("direct", source, "workload.rate=3x").load().rate())
                .isCloseTo(3 * config("direct", source).load().rate(), withinPercentage(0.01));
        assertThatThrownBy(() -> Configs.of("workload.rate=3x")).hasMessageContaining("there is no captured rate");
    }

    @Test
    void anEmptyOrIdleDatabaseIsSaidToBeSoAndNothingIsWritten() {
        TestDatabase quiet = server.emptyDatabase();
        assertThatThrownBy(() -> capture(quiet, "none", 1, 1)).hasMessageContaining("is empty");
        quiet.execute("CREATE TABLE t (n int)");
        assertThatThrownBy(() -> capture(quiet, "none", 1, 1)).hasMessageContaining("was idle");
        assertThat(folders.resolve("none")).doesNotExist();
        assertThatThrownBy(() -> capture(quiet, "direct", 1, 1)).hasMessageContaining("is no empty directory");
    }

    private static Config config(String way, TestDatabase target, String... more) throws IOException {
        Path file = folders.resolve(way).resolve("config.yml");
        ConfigTree tree = new ConfigTree(Defaults.tree(), Map.of());
        tree.addFile("config.yml", Files.readAllBytes(file));
        tree.resolvePaths(path -> file.resolveSibling(path).toString());
        tree.set("target.url", target.url());
        tree.set("workload.duration", "5s");
        List.of(more).forEach(tree::addAssignment);
        return new Config(tree.merged(), Map.of());
    }
}
