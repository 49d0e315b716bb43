package io.pgsoak.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.pgsoak.config.connection.ClientEnvironment;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import io.pgsoak.model.SoakException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The server under test.
 *
 * @param url null for a private server
 * @param diskCapacity in bytes; null to measure the disk, which needs a server on this machine
 * @param diskUnlimited whether a disk that cannot be seen needs no guard
 * @param logFile the server's log; null to ask the server
 * @param programs the private server's
 * @param extensions those that are created in it
 * @param settings the private server's own settings
 */
public record TargetConfig(
        @Nullable ConnectionString url,
        String schema,
        @Nullable Long diskCapacity,
        boolean diskUnlimited,
        @Nullable String logFile,
        Programs programs,
        List<String> extensions,
        Map<String, String> settings) {
    private static final int MAX_EXTENSIONS = 100;
    private static final int MAX_NAME_BYTES = 63;
    private static final Pattern SETTING_NAME = Pattern.compile("[a-z_][a-z0-9_.]{0,126}");

    /** Settings that decide where the private server listens and keeps its files. */
    private static final Set<String> RESERVED =
            Set.of("port", "listen_addresses", "data_directory", "config_file", "hba_file", "external_pid_file");

    /** A directory or a major version. With neither, any will do. */
    public record Programs(
            @Nullable String binDir, @Nullable Integer version) {}

    public TargetConfig {
        settings = Map.copyOf(settings);
    }

    /** Which server it is, for messages. */
    public String place() {
        return url == null ? "the private server" : url.place();
    }

    static TargetConfig read(ConfigNode target, ClientEnvironment environment) {
        String url = target.optionalText("url");
        String schema = target.text("schema");
        if (schema.isEmpty()
                || schema.getBytes(UTF_8).length > MAX_NAME_BYTES
                || schema.startsWith("pg_")
                || schema.chars().anyMatch(Character::isISOControl)) {
            throw target.wrong("schema", "a name of 1 to " + MAX_NAME_BYTES + " bytes that does not begin with pg_");
        }
        // Only comparisons use the price, and they read it from the settings that are stored with each run.
        if (target.has("pricePerHour")) {
            target.number("pricePerHour", 0.0001, 1_000_000);
        }
        ConfigNode managed = target.section("managed");
        TargetConfig config = new TargetConfig(
                url == null ? null : ConnectionString.parse(url, environment),
                schema,
                diskCapacity(target),
                isUnlimited(target),
                target.optionalText("logFile"),
                programs(managed),
                managed.texts("extensions", MAX_EXTENSIONS),
                settings(managed.section("settings")));
        if (url != null && !(config.settings.isEmpty() && config.extensions.isEmpty())) {
            throw SoakException.badInput(
                    "target.managed." + (config.settings.isEmpty() ? "extensions" : "settings")
                            + " are for the private server, but target.url names another.",
                    "Remove one of the two. pgsoak changes no setting of a server that it does not own.");
        }
        return config;
    }

    private static Programs programs(ConfigNode managed) {
        if (managed.has("binDir") && managed.has("version")) {
            throw managed.wrong("version", "left out where target.managed.binDir names the programs");
        }
        return new Programs(
                managed.optionalText("binDir"),
                managed.has("version") ? Integer.valueOf((int) managed.whole("version", 13, 99)) : null);
    }

    private static boolean isUnlimited(ConfigNode target) {
        return "unlimited".equalsIgnoreCase(target.optionalText("diskCapacity"));
    }

    static @Nullable Long diskCapacity(ConfigNode target) {
        if (!target.has("diskCapacity") || isUnlimited(target)) {
            return null;
        }
        long bytes = target.size("diskCapacity", 1L << 55);
        if (bytes == 0) {
            throw target.wrong("diskCapacity", "the size of the server's disk, such as 500GB, or unlimited");
        }
        return bytes;
    }

    private static Map<String, String> settings(ConfigNode section) {
        Map<String, String> settings = new HashMap<>();
        for (String key : section.keys()) {
            String name = key.toLowerCase(Locale.ROOT);
            if (!SETTING_NAME.matcher(name).matches()) {
                throw SoakException.badInput(
                        Format.quote(key) + " in target.managed.settings is not the name of a setting.",
                        "Use the names in postgresql.conf, such as max_wal_size.");
            }
            if (RESERVED.contains(name)) {
                throw SoakException.badInput(
                        "target.managed.settings." + name + " cannot be set.",
                        "pgsoak chooses where the private server listens and keeps its files. Start your own and pass --url.");
            }
            if (section.has(key)) {
                if (section.text(key).chars().anyMatch(Character::isISOControl)) {
                    throw section.wrong(key, "one line of text");
                }
                settings.put(name, section.text(key));
            }
        }
        return settings;
    }
}
