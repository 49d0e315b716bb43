package io.pgsoak.config;

import io.pgsoak.model.Labelled;
import java.util.List;
import java.util.Locale;

/**
 * Who may use HTTP.
 *
 * @param hosts further names that a request may be addressed to, in lower case
 */
public record AccessConfig(
        TokenForReading tokenForReading,
        @Allowed(maxItems = 100) List<String> hosts) {

    /** When reading needs the token. A change always does. */
    public enum TokenForReading implements Labelled {
        /** Unless pgsoak listens on loopback only. */
        AUTO,
        ALWAYS,
        NEVER
    }

    public AccessConfig {
        hosts = hosts.stream()
                .map(host -> host.strip().toLowerCase(Locale.ROOT))
                .toList();
        if (!hosts.stream().allMatch(host -> host.matches("[\\w.-]{1,253}|[0-9a-f.]*(:[0-9a-f.]*){2,7}"))) {
            throw new InvalidSetting("hosts", "names or addresses such as soak.example.org, with no scheme, port or *");
        }
    }
}
