package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Secrets;
import java.net.URI;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Where alerts go.
 *
 * @param masked the keys that hold the mask in place of a URL, as a copy of printed settings does
 */
public record NotifyConfig(List<Receiver> receivers, List<String> masked) {
    private static final int MAX_OF_A_KIND = 10;

    /** The kinds of receiver. Each one's label is its key under {@code alerts}. */
    public enum Kind implements Labelled {
        WEBHOOK,
        SLACK,
        ALERTMANAGER
    }

    /**
     * One receiver.
     *
     * @param name what messages call it, since any part of its URL may be a secret
     */
    public record Receiver(Kind kind, String name, URI url) {
        @Override
        public String toString() {
            return name;
        }
    }

    public NotifyConfig {
        receivers = List.copyOf(receivers);
        masked = List.copyOf(masked);
    }

    @JsonCreator
    static NotifyConfig of(
            @Allowed(maxItems = MAX_OF_A_KIND) List<String> webhook,
            @Allowed(maxItems = MAX_OF_A_KIND) List<String> slack,
            @Allowed(maxItems = MAX_OF_A_KIND) List<String> alertmanager) {
        List<Receiver> receivers = new ArrayList<>();
        List<String> masked = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            List<String> urls = switch (kind) {
                case WEBHOOK -> webhook;
                case SLACK -> slack;
                case ALERTMANAGER -> alertmanager;
            };
            Set<String> seen = new HashSet<>();
            for (int i = 0; i < urls.size(); i++) {
                String name = "alerts." + kind.label() + (urls.size() > 1 ? " #" + (i + 1) : "");
                String url = urls.get(i).strip();
                // An empty one is what ${NAME:-} leaves where the variable is not set.
                if (url.equals(Secrets.MASK)) {
                    masked.add(name);
                } else if (!url.isEmpty() && seen.add(url)) {
                    receivers.add(new Receiver(kind, name, SecretUrl.parse(name, url)));
                }
            }
        }
        return new NotifyConfig(receivers, masked);
    }

    /** Hides the URLs in the {@code alerts} group of a tree of settings. */
    static void mask(ObjectNode alerts) {
        for (Kind kind : Kind.values()) {
            JsonNode value = alerts.path(kind.label());
            if (value.isArray()) {
                ArrayNode list = alerts.putArray(kind.label());
                value.forEach(url -> list.add(url.asText().isBlank() ? "" : Secrets.MASK));
            } else if (alerts.hasNonNull(kind.label()) && !value.asText().isBlank()) {
                alerts.put(kind.label(), Secrets.MASK);
            }
        }
    }
}
