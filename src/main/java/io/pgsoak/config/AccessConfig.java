package io.pgsoak.config;

import io.pgsoak.model.Labelled;
import java.util.List;
import java.util.Locale;

/**
 * Who may use HTTP.
 *
 * @param hosts further names that a request may be addressed to, in lower case
 */
public record AccessConfig(TokenForReading tokenForReading, List<String> hosts) {
    private static final int MAX_HOSTS = 100;

    /** When reading needs the token. A change always does. */
    public enum TokenForReading implements Labelled {
        /** Unless pgsoak listens on loopback only. */
        AUTO,
        ALWAYS,
        NEVER
    }

    public AccessConfig {
        hosts = List.copyOf(hosts);
    }

    static AccessConfig read(ConfigNode access) {
        List<String> hosts = access.texts("hosts", MAX_HOSTS).stream()
                .map(host -> host.strip().toLowerCase(Locale.ROOT))
                .toList();
        if (!hosts.stream().allMatch(host -> host.matches("[\\w.-]{1,253}|[0-9a-f.]*(:[0-9a-f.]*){2,7}"))) {
            throw access.wrong("hosts", "names or addresses such as soak.example.org, with no scheme, port or *");
        }
        return new AccessConfig(access.choice("tokenForReading", TokenForReading.class), hosts);
    }
}
