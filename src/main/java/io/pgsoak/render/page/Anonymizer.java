package io.pgsoak.render.page;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Hides the names and addresses of a run's hosts, and its users' SQL, wherever they occur. */
final class Anonymizer {
    private static final String HIDDEN = "(hidden)";
    private static final Pattern URL = Pattern.compile("(?i)\\b([a-z][a-z0-9+]{1,20}://)[^\\s'\"]+");
    private static final Pattern ADDRESS = Pattern.compile(
            "(?<![\\w.])(?:\\d{1,3}(?:\\.\\d{1,3}){3}|(?:\\p{XDigit}{0,4}:){2,7}\\p{XDigit}{1,4})(?!\\w)");

    /** Keys of the manifest whose whole value may be either. */
    private static final Pattern TELLING = Pattern.compile(
            "url|entryPoints|standbys|hosts|bindHost|queries|device|options|cluster_name|listen_addresses|synchronous_standby_names|.*conninfo|.*[._]host(name)?");

    /** How nodes, poolers, standbys and drivers are named. */
    private static final Pattern HOST_AND_NUMBER =
            Pattern.compile("(?<![\\w.:-])[A-Za-z][\\w.-]{0,252}(?<!\\.sql)(?=:\\d{1,7}(?!:?\\w))");

    /** The charts whose lines are named so. */
    private static final Pattern BY_HOST = Pattern.compile("(node|pool|standby)_.*");

    private final Pattern names;

    /** Takes the target as a summary names it: hosts with their ports, and then a database. */
    Anonymizer(String target) {
        List<String> hosts = Pattern.compile("([\\w.-]+):\\d+")
                .matcher(target)
                .results()
                .map(found -> found.group(1))
                .filter(host -> host.chars().anyMatch(Character::isLetter))
                .flatMap(host -> Stream.of(host, host.replaceFirst("\\..*", "")))
                .filter(host -> !host.isEmpty())
                .map(Pattern::quote)
                .toList();
        names = Pattern.compile(
                hosts.isEmpty() ? "(?!)" : "(?i)(?<![\\w.-])(?:" + String.join("|", hosts) + ")(?![\\w-]|\\.\\w)");
    }

    String text(String text) {
        String named =
                names.matcher(URL.matcher(text).replaceAll("$1" + HIDDEN)).replaceAll(HIDDEN);
        return ADDRESS.matcher(HOST_AND_NUMBER.matcher(named).replaceAll(HIDDEN))
                .replaceAll(found -> InetAddresses.isInetAddress(found.group()) ? HIDDEN : found.group());
    }

    /** Changes a tree in place. Charts have only the names of series, which a host may share by chance. */
    JsonNode tree(JsonNode node) {
        if (node.get("values") instanceof ArrayNode values
                && Splitter.onPattern("[ .]")
                        .splitToStream(node.path("what").asText())
                        .anyMatch(TELLING.asMatchPredicate())) {
            // A row of what differs in a comparison.
            for (int i = 0; i < values.size(); i++) {
                values.set(i, HIDDEN);
            }
        } else if (node instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                JsonNode value = field.getValue();
                if (TELLING.matcher(field.getKey()).matches() && (value.isTextual() || !value.isEmpty())) {
                    field.setValue(TextNode.valueOf(HIDDEN));
                } else if (field.getKey().equals("charts")) {
                    value.valueStream()
                            .filter(chart ->
                                    BY_HOST.matcher(chart.path("name").asText()).matches())
                            .forEach(Anonymizer::numberLines);
                } else {
                    field.setValue(tree(value));
                }
            }
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, tree(array.get(i)));
            }
        }
        return node.isTextual() ? TextNode.valueOf(text(node.asText())) : node;
    }

    private static void numberLines(JsonNode chart) {
        int number = 0;
        for (JsonNode line : chart.findParents("label")) {
            ((ObjectNode) line).put("label", HIDDEN + " " + ++number);
        }
    }
}
