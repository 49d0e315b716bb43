package io.pgsoak.grafana;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.pgsoak.grafana.Shipped.Query;
import io.pgsoak.testing.Await;
import io.pgsoak.testing.Pgsoak;
import io.pgsoak.testing.Shell;
import io.pgsoak.testing.TestDatabase;
import io.pgsoak.testing.TestServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The metrics of real runs, as a real Prometheus scrapes them and as they are pushed. */
@Tag("long")
class MetricsIT {
    private static final String ODD_TABLE = "pgsoak.\"a.*(\"\"|'\\}${x}\"";
    private static final String ODDER_TABLE = "pgsoak.\"back`tick\"";

    @TempDir
    Path directory;

    @Test
    void everyQueryOfTheDashboardsAndTheRulesReturnsData() throws Exception {
        Path classes = directory.resolve("classes.log");
        try (TestServer server = TestServer.withData()) {
            TestDatabase database = server.loadedDatabase();
            database.execute(
                    "ALTER SYSTEM SET archive_mode = on",
                    "ALTER SYSTEM SET archive_command = 'true'",
                    "SELECT pg_create_physical_replication_slot('idle', true)",
                    // So slow that a sample sees it running.
                    "ALTER TABLE pgsoak.stock SET (autovacuum_vacuum_cost_limit = 1, autovacuum_vacuum_scale_factor = 0)");
            try (TestServer unused = server.standby(Map.of());
                    Pgsoak pgsoak = new Pgsoak(
                            directory,
                            Map.of("JAVA_OPTS", "-Xmx256m -XX:+UseSerialGC -Xlog:class+load:" + classes),
                            "server",
                            "--port=0",
                            "--warehouses=1",
                            "--rate=50",
                            "--duration=1h",
                            "--url=" + database.url(),
                            "--set=sampling.interval=1s",
                            "--set=alerts.window=5s",
                            "--set=workload.growth=standard",
                            "--set=target.diskCapacity=5GB")) {
                String instance =
                        pgsoak.awaitLog(" begins: ").get("/health").uri().getAuthority();
                try (Prometheus prometheus = new Prometheus(directory, instance)) {
                    giveEveryQuerySomethingToShow(server, database, pgsoak, prometheus);
                    Files.writeString(
                            directory.resolve("metrics"), pgsoak.get("/metrics").body());
                    Shell.run(directory, "sh", "-c", "promtool check metrics < metrics")
                            .succeeded();
                    assertThat(withoutData(prometheus, instance)).isEmpty();
                    assertThat(prometheus.get("rules").findValuesAsText("health"))
                            .containsOnly("ok");
                    eachRelationCanBePicked(prometheus, instance);
                    runsStayApart(prometheus, pgsoak, instance);
                }
            }
        }
        assertThat(classes)
                .content()
                .contains("PrometheusMeterRegistry")
                .doesNotContain("Otlp", "opentelemetry", "jaxrs2");
    }

    /** A stall, a checkpoint, a restart and a second run. */
    private void giveEveryQuerySomethingToShow(
            TestServer server, TestDatabase database, Pgsoak pgsoak, Prometheus prometheus) throws Exception {
        for (String name : List.of(ODD_TABLE, ODDER_TABLE)) {
            database.execute("CREATE TABLE " + name + " AS SELECT 1");
        }
        prometheus.await("pgsoak_forecast_seconds and on () count_over_time(up[10m]) > 3");
        database.execute("CHECKPOINT");
        server.freeze(Duration.ofSeconds(12));
        server.restart();
        prometheus.await("pgsoak_events_total{kind='server_restarted'} > 0");
        pgsoak.command(directory, "stop");
        pgsoak.awaitLog("Its history is served");
        assertThat(Pgsoak.run(directory, "start").exitStatus()).isZero();
        prometheus.await("pgsoak_run_elapsed_seconds > 20 and on () pgsoak_run_verdict == 1");
    }

    private static List<String> withoutData(Prometheus prometheus, String instance) throws Exception {
        List<Query> queries = new ArrayList<>();
        for (JsonNode dashboard : Shipped.dashboards()) {
            Map<String, String> values = Shipped.defaults(dashboard, instance);
            Shipped.queries(dashboard)
                    .forEach(query -> queries.add(new Query(
                            query.place(), Shipped.interpolate(query.expression(), values), "", query.instant())));
        }
        Shipped.rules()
                .forEach(rule -> queries.add(
                        new Query(rule.place(), rule.expression().replaceAll(" (==|>|<) \\d+", ""), "", false)));
        List<String> empty = new ArrayList<>();
        for (Query query : queries) {
            JsonNode series =
                    query.instant() ? prometheus.now(query.expression()) : prometheus.range(query.expression());
            Stream<JsonNode> points = query.instant()
                    ? series.findValues("value").stream()
                    : series.findValues("values").stream().flatMap(JsonNode::valueStream);
            if (points.allMatch(point -> point.get(1).asText().equals("NaN"))) {
                empty.add(query.place());
            }
        }
        System.err.println(queries.size() + " queries, of which " + empty.size() + " have no data.");
        return empty;
    }

    private static void eachRelationCanBePicked(Prometheus prometheus, String instance) throws Exception {
        JsonNode dashboard = dashboard("pgsoak-vacuum");
        List<String> relations = choices(prometheus, dashboard, "relation", instance);
        assertThat(relations).contains(ODD_TABLE).noneMatch(name -> name.contains("`"));
        String sizes = expression(dashboard, "\"Tables and indexes\" A");
        Map<String, String> values = Shipped.defaults(dashboard, instance);
        assertThat(prometheus.now(Shipped.interpolate(sizes, values)).findValuesAsText("relation"))
                .containsAll(relations)
                .contains(ODDER_TABLE);
        for (String relation : relations) {
            // What Grafana's format "regex" does.
            values.put("relation", relation.replaceAll("[\\\\^$*+?.()|\\[\\]{}/]", "\\\\$0"));
            assertThat(prometheus.now(Shipped.interpolate(sizes, values)).findValuesAsText("relation"))
                    .containsExactly(relation);
        }
    }

    private static void runsStayApart(Prometheus prometheus, Pgsoak pgsoak, String instance) throws Exception {
        JsonNode dashboard = dashboard("pgsoak-runs");
        List<String> runs = pgsoak.api("/runs").findValuesAsText("id");
        assertThat(choices(prometheus, dashboard, "runs", instance)).hasSize(2).hasSameElementsAs(runs);
        Map<String, String> values = Shipped.defaults(dashboard, instance);
        JsonNode elapsed = prometheus.range(Shipped.interpolate(expression(dashboard, "\"Throughput\" A"), values));
        assertThat(elapsed.findValuesAsText("run")).hasSameElementsAs(runs);
        for (JsonNode series : elapsed) {
            assertThat(series.get("values")
                            .valueStream()
                            .map(point -> point.get(1).asDouble())
                            .toList())
                    .isSorted();
        }
    }

    private static JsonNode dashboard(String uid) throws Exception {
        return Shipped.dashboards().stream()
                .filter(dashboard -> dashboard.get("uid").asText().equals(uid))
                .findFirst()
                .orElseThrow();
    }

    private static String expression(JsonNode dashboard, String place) {
        return Shipped.queries(dashboard).stream()
                .filter(query -> query.place().endsWith(place))
                .findFirst()
                .orElseThrow()
                .expression();
    }

    private static List<String> choices(Prometheus prometheus, JsonNode dashboard, String name, String instance)
            throws Exception {
        JsonNode variable = dashboard
                .at("/templating/list")
                .valueStream()
                .filter(one -> one.get("name").asText().equals(name))
                .findFirst()
                .orElseThrow();
        Matcher query = Shipped.LABEL_VALUES.matcher(variable.get("query").asText());
        assertThat(query.matches()).isTrue();
        return prometheus.labelValues(
                Shipped.interpolate(query.group(1), Shipped.defaults(dashboard, instance)), query.group(2));
    }

    @Test
    void aRunIsPushedAndItsSecretsAreWrittenNowhere() throws Exception {
        List<String> pushes = new CopyOnWriteArrayList<>();
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/hunter2/v1/metrics", exchange -> {
            pushes.add(exchange.getRequestHeaders().getFirst("X-Key") + " "
                    + ExportMetricsServiceRequest.parseFrom(exchange.getRequestBody()));
            exchange.sendResponseHeaders(401, -1);
            exchange.close();
        });
        receiver.start();
        try (Pgsoak pgsoak = Pgsoak.soak(
                directory,
                TestServer.shared().loadedDatabase(),
                "--rate=50",
                "--set=logging.loggers.io.micrometer=DEBUG",
                "--set=otlp.url=http://127.0.0.1:" + receiver.getAddress().getPort() + "/hunter2",
                "--set=otlp.headers.X-Key=hunter2",
                "--set=otlp.interval=1s")) {
            Await.until(
                    "a verdict is pushed",
                    () -> pushes.stream()
                                    .filter(push -> push.contains("pgsoak.run_verdict"))
                                    .count()
                            > 3);
            assertThat(pushes.get(pushes.size() - 1))
                    .startsWith("hunter2 ")
                    .contains("pgsoak.wal_bytes", "pgsoak.run.info");
            assertThat(pgsoak.api("/runs/latest/manifest").toString())
                    .contains("X-Key")
                    .doesNotContain("hunter2");
            pgsoak.signal("TERM").json(0);
            assertThat(pgsoak.err()).containsOnlyOnce("Cannot push the metrics to otlp.url: HTTP 401.");
        } finally {
            receiver.stop(0);
        }
        try (Stream<Path> files = Files.walk(directory)) {
            assertThat(files.filter(Files::isRegularFile))
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("hunter2"));
        }
    }
}
