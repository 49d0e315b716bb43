package io.pgsoak.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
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
 * @param memoryBytes what it may use, its page cache included; null for no limit
 */
public record TargetConfig(
        @Nullable ConnectionString url,
        String schema,
        @Nullable Long diskCapacity,
        boolean diskUnlimited,
        @Nullable String logFile,
        Programs programs,
        List<String> extensions,
        Map<String, String> settings,
        @Nullable Long memoryBytes) {
    static final String MAX_DISK = "32768TB";
    private static final int MAX_NAME_BYTES = 63;
    private static final Pattern SETTING_NAME = Pattern.compile("[a-z_][a-z0-9_.]{0,126}");

    /** Settings that decide where the private server listens and keeps its files. */
    private static final Set<String> RESERVED =
            Set.of("port", "listen_addresses", "data_directory", "config_file", "hba_file", "external_pid_file");

    /** A directory or a major version. With neither, any will do. */
    public record Programs(
            @Nullable String binDir, @Nullable Integer version) {}

    /** The keys under {@code target.managed}. */
    record Managed(
            @Nullable String binDir,
            @Allowed(min = "13", max = "99") @Nullable Integer version,
            @Allowed(min = "128MB", max = "64TB") @Nullable Long memory,
            @Allowed(maxItems = 100) List<String> extensions,
            @JsonSetter(contentNulls = Nulls.SKIP) Map<String, String> settings) {
        Managed {
            if (binDir != null && version != null) {
                throw new InvalidSetting("version", "left out where target.managed.binDir names the programs");
            }
        }
    }

    /** Which server it is, for messages. */
    public String place() {
        return url == null ? "the private server" : url.place();
    }

    /** Only comparisons use the price, and they read it from the settings that are stored with each run. */
    @JsonCreator
    static TargetConfig of(
            @Nullable ConnectionString url,
            String schema,
            @Allowed(max = MAX_DISK, or = "unlimited") @Nullable Long diskCapacity,
            @Nullable String logFile,
            @Allowed(min = "0.0001", max = "1000000") @Nullable Double pricePerHour,
            Managed managed) {
        if (schema.isEmpty()
                || schema.getBytes(UTF_8).length > MAX_NAME_BYTES
                || schema.startsWith("pg_")
                || schema.chars().anyMatch(Character::isISOControl)) {
            throw new InvalidSetting(
                    "schema", "a name of 1 to " + MAX_NAME_BYTES + " bytes that does not begin with pg_");
        }
        if (diskCapacity != null && diskCapacity == 0) {
            throw new InvalidSetting("diskCapacity", "the size of the server's disk, such as 500GB, or unlimited");
        }
        TargetConfig config = new TargetConfig(
                url,
                schema,
                limited(diskCapacity),
                diskCapacity != null && limited(diskCapacity) == null,
                logFile,
                new Programs(managed.binDir, managed.version),
                managed.extensions,
                settings(managed.settings),
                managed.memory);
        if (url != null && managed.memory != null) {
            throw SoakException.badInput(
                    "target.managed.memory is for the private server, but target.url names another.",
                    "Remove one of the two. pgsoak limits no server that it does not own.");
        }
        if (url != null && !(config.settings.isEmpty() && config.extensions.isEmpty())) {
            throw SoakException.badInput(
                    "target.managed." + (config.settings.isEmpty() ? "extensions" : "settings")
                            + " are for the private server, but target.url names another.",
                    "Remove one of the two. pgsoak changes no setting of a server that it does not own.");
        }
        return config;
    }

    /** Null for {@code unlimited}. */
    static @Nullable Long limited(@Nullable Long bytes) {
        return bytes == null || bytes == Long.MAX_VALUE ? null : bytes;
    }

    private static Map<String, String> settings(Map<String, String> given) {
        Map<String, String> settings = new HashMap<>();
        given.forEach((key, value) -> {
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
            if (value.chars().anyMatch(Character::isISOControl)) {
                throw new InvalidSetting(List.of("managed", "settings", key), "one line of text");
            }
            settings.put(name, value);
        });
        return Map.copyOf(settings);
    }
}
