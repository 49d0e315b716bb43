package io.pgsoak.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.Map;
import java.util.regex.Pattern;

/** Hides passwords in text and in settings, before they are shown or stored. */
public final class Secrets {
    public static final String MASK = "****";

    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i).*(password|passphrase|secret|token|passphrase_command)");
    private static final Pattern USER_INFO = Pattern.compile("(?s)(://[^:/@]*+:).*@");
    private static final Pattern ASSIGNMENT =
            Pattern.compile("(?i)((?:password|secret|token|_key)\\s*=\\s*)('(?:\\\\.|[^'\\\\])*+'?|\"[^\"]*+\"?|\\S+)");

    private static final Pattern LITERAL =
            Pattern.compile("(?s)\\b[eE]'(?:\\\\.|[^'\\\\])*+'?|'[^']*+'?|(\\$(?:[a-zA-Z_]\\w*)?\\$).*?(?:\\1|\\z)");

    private Secrets() {}

    /** Free text, such as a command or a connection string that was not understood. */
    public static String mask(String text) {
        return ASSIGNMENT
                .matcher(USER_INFO.matcher(text).replaceAll("$1" + MASK + "@"))
                .replaceAll("$1" + MASK);
    }

    /** One of the server's settings. A shell command can hold a secret in any form, so all of it is hidden. */
    public static String maskSetting(String name, String value) {
        return !value.isEmpty()
                        && (name.endsWith("_command")
                                || SECRET_KEY.matcher(name).matches())
                ? MASK
                : mask(value);
    }

    /** SQL without its strings. The server keeps those of a statement such as ALTER ROLE, password and all. */
    public static String maskLiterals(String sql) {
        return LITERAL.matcher(sql).replaceAll("'" + MASK + "'");
    }

    /** A masked copy of a tree of settings. */
    static JsonNode mask(JsonNode node) {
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
}
