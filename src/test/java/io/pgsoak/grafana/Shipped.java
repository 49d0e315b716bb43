package io.pgsoak.grafana;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.config.Yaml;
import io.pgsoak.report.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What is in {@code grafana/}, and its queries as Grafana would send them. */
final class Shipped {
    static final Path ROOT = Path.of("grafana");
    static final Pattern LABEL_VALUES = Pattern.compile("label_values\\((.+), (\\w+)\\)");
    static final Pattern VARIABLE = Pattern.compile("\\$\\{(\\w+)(?::regex)?}|\\$(\\w+)");

    /**
     * One query.
     *
     * @param legend what names its series, with labels as {@code {{label}}}
     */
    record Query(String place, String expression, String legend, boolean instant) {}

    private Shipped() {}

    static List<JsonNode> dashboards() throws IOException {
        List<JsonNode> dashboards = new ArrayList<>();
        try (Stream<Path> files = Files.list(ROOT.resolve("dashboards"))) {
            for (Path file : files.sorted().toList()) {
                dashboards.add(Json.read(Files.readString(file)));
            }
        }
        return dashboards;
    }

    static JsonNode yaml(String file) throws IOException {
        return Yaml.parse(file, Files.readAllBytes(ROOT.resolve(file)));
    }

    /** Those of the variables, the annotations and the panels. A variable's is the selector whose label it lists. */
    static List<Query> queries(JsonNode dashboard) {
        String uid = dashboard.get("uid").asText() + ": ";
        List<Query> queries = new ArrayList<>();
        for (JsonNode variable : dashboard.at("/templating/list")) {
            Matcher values = LABEL_VALUES.matcher(variable.get("query").asText());
            if (values.matches()) {
                queries.add(
                        new Query(uid + variable.get("name"), values.group(1), "{{" + values.group(2) + "}}", false));
            }
        }
        for (JsonNode mark : dashboard.at("/annotations/list")) {
            queries.add(new Query(
                    uid + mark.get("name"),
                    mark.at("/target/expr").asText(),
                    mark.get("titleFormat").asText(),
                    false));
        }
        for (JsonNode evaluator : dashboard.get("panels")) {
            for (JsonNode target : evaluator.get("targets")) {
                queries.add(new Query(
                        uid + evaluator.get("title") + " " + target.get("refId").asText(),
                        target.get("expr").asText(),
                        target.path("legendFormat").asText(),
                        target.path("instant").asBoolean()));
            }
        }
        return queries;
    }

    static List<Query> rules() throws IOException {
        return yaml("prometheus/rules.yml").findParents("alert").stream()
                .map(rule -> new Query(
                        rule.get("alert").asText(),
                        rule.get("expr").asText(),
                        rule.at("/annotations/summary")
                                .asText()
                                .replace(" $labels.", "")
                                .replace(" }}", "}}"),
                        false))
                .toList();
    }

    /** The recording rules, each in the place of its name. */
    static List<Query> recordings() throws IOException {
        return yaml("prometheus/rules.yml").findParents("record").stream()
                .map(rule ->
                        new Query(rule.get("record").asText(), rule.get("expr").asText(), "", false))
                .toList();
    }

    /** Takes the variables' values as they are to be written. */
    static String interpolate(String expression, Map<String, String> values) {
        return VARIABLE.matcher(expression).replaceAll(use -> {
            String name = use.group(1) == null ? use.group(2) : use.group(1);
            if (!values.containsKey(name)) {
                throw new AssertionError("There is no variable " + name + " for " + expression);
            }
            return Matcher.quoteReplacement(values.get(name));
        });
    }

    /** Grafana's own variables for a scrape every 5 s and a short range, and the dashboard's as it opens. */
    static Map<String, String> defaults(JsonNode dashboard, String instance) {
        Map<String, String> values =
                new HashMap<>(Map.of("__interval", "5s", "__rate_interval", "20s", "__range", "600s"));
        for (JsonNode variable : dashboard.at("/templating/list")) {
            values.put(variable.get("name").asText(), variable.path("allValue").asText(instance));
        }
        return values;
    }
}
