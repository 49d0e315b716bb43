package io.pgsoak.grafana;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.pgsoak.app.metrics.Meters;
import io.pgsoak.grafana.Shipped.Query;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.report.Json;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Shell;
import java.awt.Rectangle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What can be checked in {@code grafana/} without a run. {@link MetricsIT} does the rest. */
class GrafanaTest {
    private static final Set<String> CORE_PANELS = Set.of("timeseries", "stat", "table", "state-timeline", "xychart");
    private static final Pattern SELECTOR = Pattern.compile("\\b((?:pgsoak|process)[_:]\\w+|up\\b)((?:\\{.*?[\"`]})?)");

    @Test
    void eachDashboardIsWellFormed() throws IOException {
        assertThat(Shipped.dashboards())
                .extracting(dashboard -> dashboard.get("uid").asText())
                .containsExactly("pgsoak-overview", "pgsoak-runs", "pgsoak-vacuum", "pgsoak-wal");
        for (JsonNode dashboard : Shipped.dashboards()) {
            assertThat(dashboard.findValues("datasource"))
                    .containsOnly(Json.read("{\"type\": \"prometheus\", \"uid\": \"${datasource}\"}"));
            assertThat(dashboard.get("panels"))
                    .extracting(evaluator -> evaluator.get("id"))
                    .doesNotHaveDuplicates();
            List<Rectangle> taken = new ArrayList<>();
            for (JsonNode evaluator : dashboard.get("panels")) {
                String title = evaluator.get("title").asText();
                assertThat(CORE_PANELS).as(title).contains(evaluator.get("type").asText());
                assertThat(evaluator.path("description").asText()).as(title).isNotEmpty();
                assertThat(evaluator.has("datasource")).as(title).isTrue();
                assertThat(evaluator.get("fieldConfig").toString()).as(title).contains("\"unit\"");
                assertThat(evaluator.get("targets").findValuesAsText("refId"))
                        .as(title)
                        .isNotEmpty()
                        .doesNotHaveDuplicates();
                JsonNode at = evaluator.get("gridPos");
                Rectangle place = new Rectangle(
                        at.get("x").asInt(),
                        at.get("y").asInt(),
                        at.get("w").asInt(),
                        at.get("h").asInt());
                assertThat(place.x + place.width).as(title).isLessThanOrEqualTo(24);
                assertThat(taken).as(title).noneMatch(place::intersects);
                taken.add(place);
            }
        }
    }

    /** Grafana does not escape a quote in a variable, so a relation's name must go into a raw string. */
    @Test
    void aRelationIsOnlyEverMatchedAsText() throws IOException {
        assertThat(queries())
                .extracting(query -> query.expression().replace("=~`${relation:regex}`", ""))
                .noneMatch(expression -> expression.matches("(?s).*\\$\\{?relation.*"));
    }

    @Test
    void everyMetricAndLabelThatIsNamedExists() throws IOException {
        Map<String, Set<String>> exposed = exposed();
        Shipped.recordings().forEach(rule -> exposed.put(rule.place(), Set.of("instance")));
        for (Query query : Iterables.concat(queries(), Shipped.recordings())) {
            Set<String> labels = new HashSet<>();
            for (MatchResult selector :
                    SELECTOR.matcher(query.expression()).results().toList()) {
                assertThat(exposed.keySet()).as(query.place()).contains(selector.group(1));
                assertThat(exposed.get(selector.group(1)))
                        .as(query.place())
                        .containsAll(all("(\\w+)[=!]~?=?[\"`]", selector.group(2)));
                labels.addAll(exposed.get(selector.group(1)));
            }
            assertThat(labels).as(query.place()).isNotEmpty().containsAll(all("\\{\\{(\\w+)}}", query.legend()));
            for (String grouping : all("\\b(?:by|on) \\(([^)]*)\\)", query.expression())) {
                assertThat(labels).as(query.place()).containsAll(all("(\\w+)", grouping));
            }
        }
    }

    @Test
    void promtoolAcceptsTheConfigurationAndEveryQueryAndTheRulesPassTheirTests(@TempDir Path directory)
            throws Exception {
        assumeTrue(System.getenv("CI") != null || Shell.has("promtool"), "promtool is not installed");
        Path prometheus = Shipped.ROOT.resolve("prometheus");
        Shell.run(prometheus, "promtool", "check", "config", "prometheus.yml").succeeded();
        Shell.run(prometheus, "promtool", "test", "rules", "rules.test.yml").succeeded();

        List<Map<String, String>> rules = new ArrayList<>();
        for (JsonNode dashboard : Shipped.dashboards()) {
            for (Query query : Shipped.queries(dashboard)) {
                String expression = Shipped.interpolate(query.expression(), Shipped.defaults(dashboard, "db:8080"));
                rules.add(Map.of("record", "query" + rules.size(), "expr", expression));
            }
        }
        Files.writeString(
                directory.resolve("queries.yml"),
                Json.write(Map.of("groups", List.of(Map.of("name", "dashboards", "rules", rules)))));
        assertThat(Shell.run(directory, "promtool", "check", "rules", "queries.yml")
                        .succeeded())
                .contains(rules.size() + " rules found");
    }

    @Test
    void everyRuleHasACaseThatFiresAndOneThatIsQuiet() throws IOException {
        List<JsonNode> cases = Shipped.yaml("prometheus/rules.test.yml").findParents("alertname");
        for (Query rule : Shipped.rules()) {
            assertThat(cases)
                    .filteredOn(one -> one.get("alertname").asText().equals(rule.place()))
                    .extracting(one -> one.get("exp_alerts").isEmpty())
                    .as(rule.place())
                    .contains(true, false);
        }
    }

    @Test
    void thePartsFitTogetherAndListenOnLoopbackOnly() throws IOException {
        JsonNode scrape = Shipped.yaml("prometheus/prometheus.yml").at("/scrape_configs/0");
        assertThat(scrape.at("/static_configs/0/targets/0").asText())
                .isEqualTo("127.0.0.1:" + Configs.of().masked().at("/server/connector/port"));
        assertThat(Shipped.yaml("provisioning/datasources/pgsoak.yml").findValue("timeInterval"))
                .isEqualTo(scrape.get("scrape_interval"));

        JsonNode services = Shipped.yaml("compose.yml").get("services");
        assertThat(services.at("/prometheus/command").toString()).contains("--web.listen-address=127.0.0.1:");
        assertThat(services.at("/grafana/environment/GF_SERVER_HTTP_ADDR").asText())
                .isEqualTo("127.0.0.1");
        assertThat(services.findValuesAsText("image")).allMatch(image -> image.matches(".*:v?\\d+\\.\\d+\\.\\d+"));
        String mounts = services.findValues("volumes").toString();
        assertThat(all("\"\\./([^:]+):", mounts))
                .isNotEmpty()
                .allMatch(path -> Files.isDirectory(Shipped.ROOT.resolve(path)));
        assertThat(mounts)
                .contains("./dashboards:"
                        + Shipped.yaml("provisioning/dashboards/pgsoak.yml")
                                .findValue("path")
                                .asText() + ":");
    }

    private static List<Query> queries() throws IOException {
        return Stream.concat(
                        Shipped.dashboards().stream().map(Shipped::queries).flatMap(List::stream),
                        Shipped.rules().stream())
                .toList();
    }

    /** The names in Prometheus, with their labels. */
    private static Map<String, Set<String>> exposed() {
        Map<String, Set<String>> exposed = new HashMap<>(Map.of("up", new HashSet<>()));
        for (Metric metric : Metric.values()) {
            Set<String> labels = new HashSet<>(metric.labelNames());
            String suffix = switch (metric.kind()) {
                case GAUGE -> "";
                case COUNTER -> "_total";
                case LATENCY -> {
                    labels.add("le");
                    yield "_bucket";
                }
            };
            exposed.put("pgsoak_" + metric.label() + suffix, labels);
        }
        Meters meters = new Meters();
        meters.loadBegins(new Run("1", Instant.EPOCH, new Run.Setup("t", "18", "w", null, false, "{}", "{}"), null));
        Pattern.compile("(?m)^(\\w+)(.*)")
                .matcher(meters.scrape())
                .results()
                .forEach(line -> exposed.put(line.group(1), new HashSet<>(all("(\\w+)=\"", line.group(2)))));
        exposed.values().forEach(labels -> labels.addAll(List.of("job", "instance")));
        return exposed;
    }

    private static List<String> all(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(found -> found.group(1))
                .toList();
    }
}
