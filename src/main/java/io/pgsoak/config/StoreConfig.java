package io.pgsoak.config;

import io.pgsoak.config.connection.ClientEnvironment;
import io.pgsoak.config.connection.ConnectionString;
import io.pgsoak.model.Format;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where history is, and how long it is kept. A time of null is for ever.
 *
 * @param url null for the file in the data directory
 * @param keepHours applies only to runs that have ended, since a run's totals are made of its hours
 * @param keepRuns counts from the end of a run
 */
public record StoreConfig(
        @Nullable ConnectionString url,
        String schema,
        @Nullable Duration keepSeconds,
        @Nullable Duration keepMinutes,
        @Nullable Duration keepHours,
        @Nullable Duration keepRuns) {
    private static final Duration MIN_LENGTH = Duration.ofMinutes(1);
    private static final Duration MAX_LENGTH = Duration.ofDays(3650);

    static StoreConfig read(ConfigNode store, ClientEnvironment environment) {
        Duration seconds = age(store, "keepSeconds");
        Duration minutes = age(store, "keepMinutes");
        Duration hours = age(store, "keepHours");
        if (isShorter(minutes, seconds)) {
            throw store.wrong("keepMinutes", "at least as long as store.keepSeconds");
        }
        if (isShorter(hours, minutes)) {
            throw store.wrong("keepHours", "at least as long as store.keepMinutes");
        }
        if (!store.text("schema").matches("(?!pg_)[a-z_][a-z0-9_]{0,62}")) {
            throw store.wrong(
                    "schema", "a name of up to 63 small letters, digits and underscores that does not begin with pg_");
        }
        return new StoreConfig(
                store.has("url") ? store.address("url", store.text("url"), environment) : null,
                store.text("schema"),
                seconds,
                minutes,
                hours,
                age(store, "keepRuns"));
    }

    private static @Nullable Duration age(ConfigNode store, String key) {
        String text = store.text(key).strip();
        if (text.equalsIgnoreCase("forever")) {
            return null;
        }
        return Durations.parse(text)
                .filter(age -> age.compareTo(MIN_LENGTH) >= 0 && age.compareTo(MAX_LENGTH) <= 0)
                .orElseThrow(() -> store.wrong(
                        key,
                        "forever, or a duration with its unit (such as 6h or 35d) from " + Format.duration(MIN_LENGTH)
                                + " to " + Format.duration(MAX_LENGTH)));
    }

    private static boolean isShorter(@Nullable Duration one, @Nullable Duration other) {
        return one != null && (other == null || one.compareTo(other) < 0);
    }
}
