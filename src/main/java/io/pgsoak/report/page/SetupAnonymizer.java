package io.pgsoak.report.page;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import io.pgsoak.report.page.Aliases.Kind;
import java.net.URLDecoder;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Replaces names in a run's target, its manifest and its settings. A value stays only if it is known to be no name. */
record SetupAnonymizer(Aliases aliases, NamesInText namesInText) {
    private static final Pattern FIGURE = Pattern.compile(
            "(-?[\\d.]+(e[+-]?\\d+)? ?([kMGT]?i?B|us|ms|s|min|m|h|d|x|%)?){1,3}|on|off|true|false|auto|forever|unlimited|default|none|\\*+|");

    /** The server's settings that hold one of its own words. */
    private static final Pattern PLAIN_SETTING = Pattern.compile(
            "lc_\\w+|\\w*(?i:timezone|style)|wal_(level|compression|sync_method)|synchronous_commit|huge_pages|io_method|archive_mode"
                    + "|shared_preload_libraries|default_(transaction_isolation|toast_compression)|password_encryption|plan_cache_mode"
                    + "|log_(statement|destination|min_messages|min_error_statement|error_verbosity)|track_functions|\\w+\\.track|\\w*memory_type");

    /** The same among pgsoak's keys. */
    private static final Set<String> PLAIN_KEYS = Set.of(
            "type",
            "protocol",
            "pathsFrom",
            "growth",
            "homeWarehouse",
            "isolation",
            "method",
            "tokenForReading",
            "level");

    /** The keys below these are the user's own. */
    static final Set<String> OWN_KEYS = Set.of(
            "queries", "variables", "headers", "tableOptions", "loggers", "maxP99ByType", "minQuery", "maxQuery");

    private static final Pattern BUILT_IN_SCRIPT = Pattern.compile("(tpcb-like|simple-update|select-only)(@\\d+)?");
    private static final Pattern LOGIN = Pattern.compile("(?<=://)[^:@/]+(?=[^/]*@)");
    private static final Pattern WORD = Pattern.compile("[\\p{L}_][\\p{L}\\p{N}_$-]+");

    /** The settings and keys whose values list names. */
    private static final Set<String> LISTS = Set.of("synchronous_standby_names", "search_path", "hosts");

    /** Takes hosts with their ports, and then a database. */
    String target(String target) {
        Matcher place = Pattern.compile("(.*?:\\d+)(?:/(.*))?", Pattern.DOTALL).matcher(target);
        if (!place.matches()) {
            return target.equals("private server") ? target : aliases.mark(Kind.HOST, target);
        }
        return Splitter.on(',').splitToStream(place.group(1)).map(this::host).collect(Collectors.joining(","))
                + (place.group(2) == null ? "" : "/" + aliases.mark(Kind.DATABASE, place.group(2)));
    }

    /** Changes it in place. */
    void manifest(JsonNode manifest) {
        configuration("", manifest.at("/pgsoak/configuration"));
        // It names tables, and the summary has it too.
        if (manifest.path("pgsoak") instanceof ObjectNode own) {
            own.remove("aged");
        }
        settings(manifest.at("/server/settings"));
        if (manifest.at("/server/relationOptions") instanceof ObjectNode options) {
            Anonymizer.renameFields(options, name -> aliases.spell(namesInText.relation(Kind.TABLE, name)));
        }
        for (JsonNode disk : manifest.findParents("device")) {
            ((ObjectNode) disk).put("device", Aliases.HIDDEN).put("options", Aliases.HIDDEN);
        }
    }

    /** The value of one of the server's settings. */
    String setting(String name, String value) {
        return PLAIN_SETTING.matcher(name).matches() ? value : value(name, value);
    }

    /** The value of one of pgsoak's keys, of which this is the last part. */
    String key(String key, String value) {
        if (key.equals("label")) {
            return aliases.mark(Kind.LABEL, value);
        }
        if (PLAIN_KEYS.contains(key) || BUILT_IN_SCRIPT.matcher(value).matches()) {
            return value;
        }
        if (key.equals("script")) {
            for (String path :
                    Splitter.onPattern("[\\[\\],\"]").omitEmptyStrings().split(value)) {
                aliases.mark(
                        Kind.SCRIPT,
                        path.replaceFirst("@\\d+$", "")
                                .replaceFirst("(?s).*/", "")
                                .replaceFirst("(?<=.)\\.[^.]*$", ""));
            }
        }
        LOGIN.matcher(value)
                .results()
                .forEach(login -> aliases.mark(
                        Kind.ROLE, URLDecoder.decode(login.group().replaceAll("%(?!\\p{XDigit}{2})|\\+", ""), UTF_8)));
        return switch (key) {
            case "schema" -> aliases.mark(Kind.SCHEMA, value);
            case "sql", "undo" -> aliases.mark(Kind.STATEMENT, value);
            default -> value(key, value);
        };
    }

    private String value(String name, String value) {
        if (FIGURE.matcher(value).matches() && !InetAddresses.isInetAddress(value)) {
            return value;
        }
        if (LISTS.contains(name)) {
            WORD.matcher(value).results().forEach(word -> aliases.mark(Kind.NAME, word.group()));
        }
        return aliases.mark(Kind.VALUE, value);
    }

    private String host(String withPort) {
        String host = withPort.replaceFirst(":\\d+$", "");
        String mark = aliases.mark(Kind.HOST, host.replaceAll("[\\[\\]]", ""));
        if (host.matches("[A-Za-z].*\\..*")) {
            aliases.equate(host.replaceFirst("\\..*", ""), mark);
        }
        return mark + withPort.substring(host.length());
    }

    private void settings(JsonNode settings) {
        settings.properties()
                .forEach(field -> field.setValue(
                        spelled(setting(field.getKey(), field.getValue().asText()))));
    }

    private JsonNode configuration(String key, JsonNode node) {
        if (OWN_KEYS.contains(key) && !node.isEmpty()) {
            return TextNode.valueOf(Aliases.HIDDEN);
        }
        if (key.equals("settings")) {
            settings(node);
        } else if (node instanceof ObjectNode object) {
            object.properties().forEach(field -> field.setValue(configuration(field.getKey(), field.getValue())));
        } else if (node instanceof ArrayNode array) {
            for (int i = 0; i < array.size(); i++) {
                array.set(i, configuration(key, array.get(i)));
            }
        }
        return node.isTextual() ? spelled(key(key, node.asText())) : node;
    }

    private JsonNode spelled(String marked) {
        return TextNode.valueOf(aliases.spell(marked));
    }
}
