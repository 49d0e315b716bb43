package io.pgsoak.report.compare;

import com.fasterxml.jackson.databind.JsonNode;
import io.pgsoak.model.Format;
import io.pgsoak.report.compare.Comparison.Difference;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What is not the same for all runs in settings, versions, hardware and configuration. */
final class Differences {
    private static final int MAX = 200;
    private static final int MAX_TEXT = 200;

    /** A run may have options on thousands of tables, and 48 runs are held at once. */
    private static final int MAX_OF_A_PART = 2000;

    private static final String SETTING = "setting ";
    private static final String SERVER_HOST = "server host ";
    private static final String DRIVER_HOST = "driver host ";

    /** Where a server lives, which says nothing of how it performs. */
    private static final Set<String> PLACES = Set.of(
            "port",
            "listen_addresses",
            "unix_socket_directories",
            "cluster_name",
            "data_directory",
            "config_file",
            "hba_file",
            "ident_file",
            "external_pid_file",
            "log_directory",
            "log_filename",
            "ssl_cert_file",
            "ssl_key_file",
            "ssl_ca_file");

    private Differences() {}

    static List<Difference> between(List<Side> sides) {
        List<List<Map<String, String>>> facts = sides.stream()
                .map(side -> side.runs().stream().map(Differences::facts).toList())
                .toList();
        Set<String> names = new LinkedHashSet<>();
        facts.forEach(side -> side.forEach(run -> names.addAll(run.keySet())));
        List<Difference> differences = new ArrayList<>();
        for (String name : names) {
            List<@Nullable String> values = values(name, facts);
            boolean differs = facts.stream()
                            .flatMap(List::stream)
                            .map(run -> run.get(name))
                            .distinct()
                            .count()
                    > 1;
            if (differs && !repeatsServerHost(name, facts)) {
                if (differences.size() == MAX) {
                    differences.add(new Difference("and more", Collections.nCopies(sides.size(), null)));
                    break;
                }
                differences.add(new Difference(cut(name), values));
            }
        }
        return differences;
    }

    /** What is not the same for the runs of one side. */
    static List<String> within(Side side) {
        return between(List.of(side)).stream().map(Difference::what).toList();
    }

    /** A key such as {@code workload.weights}, in a form that is equal for runs that agree in it. */
    static Map<String, String> workload(ComparedRun run, String key) {
        Map<String, String> facts = new LinkedHashMap<>();
        add(facts, key, run.setting(key.replace('.', '/')), path -> true);
        return facts;
    }

    /** Where the driver runs on the server's host, once is enough. */
    static boolean repeatsServerHost(String name, List<List<Map<String, String>>> facts) {
        return name.startsWith(DRIVER_HOST)
                && values(name, facts).equals(values(SERVER_HOST + name.substring(DRIVER_HOST.length()), facts));
    }

    static List<@Nullable String> values(String name, List<List<Map<String, String>>> facts) {
        List<@Nullable String> values = new ArrayList<>();
        // The manifest has only those settings that were changed.
        String absent = name.startsWith(SETTING) ? "default" : "none";
        for (List<Map<String, String>> side : facts) {
            boolean unknown = side.stream().map(run -> run.get(name)).allMatch(Objects::isNull);
            values.add(
                    unknown && !name.startsWith(SETTING)
                            ? null
                            : side.stream()
                                    .map(run -> cut(run.getOrDefault(name, absent)))
                                    .distinct()
                                    .collect(Collectors.joining(" / ")));
        }
        return values;
    }

    static Map<String, String> facts(ComparedRun run) {
        Map<String, String> facts = new LinkedHashMap<>();
        JsonNode manifest = run.manifest();
        facts.put("target", run.target());
        facts.put("server version", run.serverVersion());
        add(facts, "server build", manifest.at("/server/version"), path -> true);
        facts.computeIfPresent("server build", (name, build) -> build.replaceFirst("^.*? on ", ""));
        add(facts, "server ", manifest.path("server"), Set.of("standby", "encoding", "collation")::contains);
        for (String section : List.of("workload", "sampling", "limits")) {
            add(facts, section + ".", run.setting(section), path -> !path.equals("seed"));
        }
        add(facts, "target.", run.setting("target"), "pricePerHour"::equals);
        add(facts, "alerts.thresholds.", run.setting("alerts/thresholds"), path -> true);
        add(facts, SETTING, manifest.at("/server/settings"), path -> !PLACES.contains(path));
        add(facts, "extension ", manifest.at("/server/extensions"), path -> true);
        Predicate<String> lasting = path -> !path.equals("fileSystem.freeBytes") && !path.equals("fileSystem.device");
        add(facts, SERVER_HOST, manifest.path("serverHost"), lasting);
        add(facts, DRIVER_HOST, manifest.path("driverHost"), lasting);
        add(facts, "jvm ", manifest.path("jvm"), path -> true);
        add(facts, "pgsoak ", manifest.path("pgsoak"), "version"::equals);
        add(facts, "option ", manifest.at("/server/relationOptions"), path -> true);
        return facts;
    }

    private static void add(Map<String, String> facts, String prefix, JsonNode part, Predicate<String> wanted) {
        Map<String, String> leaves = new LinkedHashMap<>();
        flatten("", part, wanted, leaves);
        leaves.forEach((path, value) -> facts.put(prefix + path, value));
    }

    private static void flatten(String path, JsonNode node, Predicate<String> wanted, Map<String, String> leaves) {
        if (node.isObject()) {
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                flatten(cut((path.isEmpty() ? "" : path + ".") + field.getKey()), field.getValue(), wanted, leaves);
            }
        } else if (!node.isNull() && !node.isMissingNode() && wanted.test(path) && leaves.size() < MAX_OF_A_PART) {
            leaves.put(path, text(path, node));
        }
    }

    private static String text(String path, JsonNode value) {
        if (!value.isNumber()) {
            return value.isArray() ? value.toString() : value.asText();
        }
        // Sizes are rounded, as the memory that Linux reports moves by a few pages from boot to boot.
        return path.endsWith("Bytes")
                ? Format.bytes(value.doubleValue())
                : value.asText().replaceFirst("\\.0$", "");
    }

    private static String cut(String text) {
        return text.length() > MAX_TEXT ? text.substring(0, MAX_TEXT) + "..." : text;
    }
}
