package io.pgsoak.config;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.SoakException;
import java.net.URI;
import java.net.URISyntaxException;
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
    private static final int MOST_OF_A_KIND = 10;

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

    static NotifyConfig read(Section alerts) {
        List<Receiver> receivers = new ArrayList<>();
        List<String> masked = new ArrayList<>();
        for (Kind kind : Kind.values()) {
            List<String> urls = alerts.texts(kind.label(), MOST_OF_A_KIND);
            Set<String> seen = new HashSet<>();
            for (int i = 0; i < urls.size(); i++) {
                String name = "alerts." + kind.label() + (urls.size() > 1 ? " #" + (i + 1) : "");
                String url = urls.get(i).strip();
                // An empty one is what ${NAME:-} leaves where the variable is not set.
                if (url.equals(Secrets.MASK)) {
                    masked.add(name);
                } else if (!url.isEmpty() && seen.add(url)) {
                    receivers.add(new Receiver(kind, name, url(name, url)));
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

    private static URI url(String name, String text) {
        URI url;
        try {
            url = new URI(text);
        } catch (URISyntaxException e) {
            throw wrong(name, "has a fault at character " + (e.getIndex() + 1));
        }
        if (!"http".equalsIgnoreCase(url.getScheme()) && !"https".equalsIgnoreCase(url.getScheme())) {
            throw wrong(name, "does not begin with http:// or https://");
        }
        if (url.getHost() == null || url.getPort() == 0 || url.getPort() > 65535) {
            throw wrong(name, "has no valid host and port");
        }
        return url;
    }

    private static SoakException wrong(String name, String fault) {
        return SoakException.badInput(
                "The URL in " + name + " " + fault + ". It is not shown, since it may be a secret.",
                "A host has letters, digits, dots and hyphens. In a password or a path, write a space as %20, @ as %40 and % as %25.");
    }
}
