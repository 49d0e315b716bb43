package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableList;
import io.pgsoak.model.Secrets;
import io.pgsoak.model.SoakException;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The {@code otlp} keys: where the metrics are pushed.
 *
 * @param url null to push nothing
 * @param masked whether the mask stands in place of the URL or a header, as in a copy of printed settings
 */
public record PushConfig(@Nullable URI url, Map<String, String> headers, Duration interval, boolean masked) {
    private static final int MAX_HEADERS = 20;
    private static final Pattern HEADER_NAME = Pattern.compile("[A-Za-z0-9_.-]{1,100}");
    private static final Pattern HEADER_VALUE = Pattern.compile("[ -~]*");

    /** Headers that belong to the protocol. */
    private static final Set<String> RESERVED = Set.of(
            "connection",
            "content-encoding",
            "content-length",
            "content-type",
            "expect",
            "host",
            "transfer-encoding",
            "upgrade");

    public PushConfig {
        headers = Map.copyOf(headers);
    }

    @JsonCreator
    static PushConfig of(@Nullable String url, JsonNode headers, @Allowed(min = "1s", max = "1h") Duration interval) {
        // An empty one is what ${NAME:-} leaves where the variable is not set.
        String given = url == null ? "" : url.strip();
        Map<String, String> checked = headers(headers);
        boolean masked = given.equals(Secrets.MASK) || (!given.isEmpty() && checked.containsValue(Secrets.MASK));
        return new PushConfig(
                given.isEmpty() || masked ? null : SecretUrl.parse("otlp.url", given), checked, interval, masked);
    }

    /** Hides the URL and the headers' values in the {@code otlp} group of a tree of settings. */
    static void mask(ObjectNode otlp) {
        mask(otlp, "url");
        ObjectNode headers = otlp.withObjectProperty("headers");
        headers.fieldNames().forEachRemaining(name -> mask(headers, name));
    }

    @Override
    public String toString() {
        return url == null ? "no push" : "a push every " + interval;
    }

    private static void mask(ObjectNode group, String key) {
        if (group.hasNonNull(key) && !group.get(key).asText().isBlank()) {
            group.put(key, Secrets.MASK);
        }
    }

    /** Not bound as a map, since the error for anything else would show it. */
    private static Map<String, String> headers(JsonNode group) {
        if (!group.isObject()) {
            throw wrong("is not a group of names and values");
        }
        if (group.size() > MAX_HEADERS) {
            throw wrong("has more than " + MAX_HEADERS + " headers");
        }
        Map<String, String> headers = new HashMap<>();
        for (String name : ImmutableList.copyOf(group.fieldNames())) {
            if (!HEADER_NAME.matcher(name).matches()) {
                throw wrong("has a name that is not 1 to 100 letters, digits, dots, hyphens and underscores");
            }
            if (RESERVED.contains(name.toLowerCase(Locale.ROOT))) {
                throw wrong("has " + name + ", which pgsoak sets itself");
            }
            String value = group.get(name).isValueNode() && group.hasNonNull(name)
                    ? SettingDeserializer.text(group.get(name)).strip()
                    : "";
            if (group.get(name).isContainerNode()
                    || !HEADER_VALUE.matcher(value).matches()) {
                throw wrong("has a value for " + name + " that is not one line of ASCII");
            }
            if (!value.isEmpty()) {
                headers.put(name, value);
            }
        }
        return headers;
    }

    private static SoakException wrong(String fault) {
        return SoakException.badInput(
                "otlp.headers " + fault + ". It is not shown, since it may hold a secret.",
                "Write each header as a key under it, such as 'Authorization: Bearer ${OTLP_TOKEN}'.");
    }
}
