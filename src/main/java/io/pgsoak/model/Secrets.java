package io.pgsoak.model;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.base.Ascii;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Hides passwords in text and in settings, before they are shown or stored. */
public final class Secrets {
    public static final String MASK = "****";

    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i).*(password|passphrase|secret|token|passphrase_command)");
    private static final Pattern USER_INFO = Pattern.compile("(?s)(://[^:/@]*+:).*@");
    /** A webhook's secret can be anywhere in its URL. */
    private static final Pattern WEB_ADDRESS = Pattern.compile("(?i)(https?://)[^\\s'\"]++");

    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?i)((?:password|secret|token|_key)\\s*=\\s*)('(?:\\\\.|[^'\\\\])*+'?|\"[^\"]*+\"?|\\S+)");

    /** In a URL it runs to the next parameter, spaces and all. */
    private static final Pattern OPTIONS =
            Pattern.compile("(?i)([?&]options=)[^&\\n]*+|(\\b(?:pg)?options\\s*=\\s*)(?:'(?:\\\\.|[^'\\\\])*+'?|.*+)");

    private static final Pattern SQL_TOKEN = Pattern.compile(
            "(?s)--[^\\n]*+|/\\*|\"[^\"]*+\"|\\b[eE]'(?:\\\\.|''|[^'\\\\])*+'?|'[^']*+'?|(\\$(?:[\\p{L}_][\\p{L}\\w]*)?\\$).*?(?:\\1|\\z)");
    private static final Pattern QUERY =
            Pattern.compile("(?i)[ (]*(select|insert|update|delete|merge|with|call|values|table)\\b");

    private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]++");

    private Secrets() {}

    /** Free text, such as a command or a connection string that was not understood. */
    public static String mask(String text) {
        String withoutAddresses = WEB_ADDRESS.matcher(text).replaceAll("$1" + MASK);
        // Past the last @, each scheme would begin another search to the end.
        int end = withoutAddresses.lastIndexOf('@') + 1;
        String withoutLogins =
                USER_INFO.matcher(withoutAddresses.substring(0, end)).replaceAll("$1" + MASK + "@")
                        + withoutAddresses.substring(end);
        return ASSIGNMENT
                .matcher(OPTIONS.matcher(withoutLogins).replaceAll("$1$2" + MASK))
                .replaceAll("$1" + MASK);
    }

    /** A run's settings in JSON. Release 0.1.0 stored the options of their URLs. */
    public static String maskStoredOptions(String json) {
        return json.replaceAll("([?&]options=)[\\w%.*-]++", "$1" + MASK);
    }

    /** One of the server's settings. A shell command can hold a secret in any form, so all of it is hidden. */
    public static String maskSetting(String name, String value) {
        return !value.isEmpty()
                        && (name.endsWith("_command")
                                || SECRET_KEY.matcher(name).matches())
                ? MASK
                : mask(value);
    }

    /**
     * A statement without its strings and comments. The server replaces the constants of a query, but keeps a command
     * such as ALTER ROLE as it was typed, password and all, so of those only the first words are kept.
     */
    public static String maskStatement(String sql) {
        StringBuilder plain = new StringBuilder();
        Matcher token = SQL_TOKEN.matcher(sql);
        int at = 0;
        while (token.find(at)) {
            String found = token.group();
            boolean comment = found.startsWith("--") || found.equals("/*");
            plain.append(sql, at, token.start())
                    .append(comment ? " " : found.startsWith("\"") ? found : "'" + MASK + "'");
            at = found.equals("/*") ? endOfComment(sql, token.start()).orElse(sql.length()) : token.end();
        }
        String text = plain.append(sql, at, sql.length())
                .toString()
                .replaceAll("\\s+", " ")
                .strip();
        return isQuery(text) ? text : text.replaceFirst("^(\\w+ \\w+) .*", "$1 ...");
    }

    /** Whether a statement without comments reads or writes rows, and is no other kind of command. */
    public static boolean isQuery(String sql) {
        return QUERY.matcher(sql).lookingAt();
    }

    /** A server's complaint about some SQL, without the words that it repeats from the strings in that. */
    public static String maskEchoes(String message, String sql) {
        return maskWords(
                message,
                SQL_TOKEN
                        .matcher(sql)
                        .results()
                        .map(MatchResult::group)
                        .filter(token -> !token.startsWith("\"") && !token.startsWith("--")));
    }

    /** A message without the words that are in some secrets. */
    public static String maskWords(String message, Stream<String> secrets) {
        Set<String> hidden = secrets.flatMap(token ->
                        WORD.matcher(Ascii.toLowerCase(token)).results().map(MatchResult::group))
                .collect(Collectors.toSet());
        return WORD.matcher(message)
                .replaceAll(word -> hidden.contains(Ascii.toLowerCase(word.group())) ? MASK : word.group());
    }

    /** The place after the SQL comment that opens at a place; none if it is not closed. Comments nest. */
    public static OptionalInt endOfComment(String sql, int from) {
        int depth = 0;
        for (int at = from; at < sql.length(); ) {
            int step = sql.startsWith("/*", at) ? 1 : sql.startsWith("*/", at) ? -1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
            if (depth == 0) {
                return OptionalInt.of(at);
            }
        }
        return OptionalInt.empty();
    }

    /** A masked copy of a tree of settings. */
    public static JsonNode mask(JsonNode node) {
        if (node.isObject()) {
            ObjectNode copy = JsonNodeFactory.instance.objectNode();
            for (Map.Entry<String, JsonNode> field : node.properties()) {
                boolean secret = SECRET_KEY.matcher(field.getKey()).matches()
                        && !field.getValue().isNull();
                copy.set(field.getKey(), secret ? TextNode.valueOf(MASK) : mask(field.getValue()));
            }
            return copy;
        }
        if (node.isArray()) {
            ArrayNode copy = JsonNodeFactory.instance.arrayNode();
            node.forEach(element -> copy.add(mask(element)));
            return copy;
        }
        return node.isTextual() ? TextNode.valueOf(mask(node.asText())) : node;
    }

    /** Takes settings by name. */
    public static Map<String, String> maskSettings(Map<String, String> settings) {
        return settings.entrySet().stream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, setting -> maskSetting(setting.getKey(), setting.getValue())));
    }
}
