package io.pgsoak.config;

import io.pgsoak.config.connection.ConnectionString;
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

        @Allowed(min = "1m", max = "3650d", or = "forever") @Nullable
        Duration keepSeconds,

        @Allowed(min = "1m", max = "3650d", or = "forever") @Nullable
        Duration keepMinutes,

        @Allowed(min = "1m", max = "3650d", or = "forever") @Nullable
        Duration keepHours,

        @Allowed(min = "1m", max = "3650d", or = "forever") @Nullable
        Duration keepRuns) {
    public StoreConfig {
        if (isShorter(keepMinutes, keepSeconds)) {
            throw new InvalidSetting("keepMinutes", "at least as long as store.keepSeconds");
        }
        if (isShorter(keepHours, keepMinutes)) {
            throw new InvalidSetting("keepHours", "at least as long as store.keepMinutes");
        }
        if (!schema.matches("(?!pg_)[a-z_][a-z0-9_]{0,62}")) {
            throw new InvalidSetting(
                    "schema", "a name of up to 63 small letters, digits and underscores that does not begin with pg_");
        }
    }

    private static boolean isShorter(@Nullable Duration one, @Nullable Duration other) {
        return one != null && (other == null || one.compareTo(other) < 0);
    }
}
