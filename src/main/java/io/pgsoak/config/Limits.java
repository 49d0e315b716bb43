package io.pgsoak.config;

import io.pgsoak.model.SoakException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The user's own limits on a whole run. Each is null where there is none.
 *
 * @param maxVariation the coefficient of variation of the single seconds
 * @param maxGrowthPerDay in bytes of the whole database
 */
public record Limits(
        @Nullable Duration maxP99,
        @Nullable Double minTps,
        @Nullable Double maxVariation,
        @Nullable Long maxGrowthPerDay) {
    static Limits read(ConfigNode limits, LoadConfig load) {
        if (limits.has("maxP99") && load.onlyWatches()) {
            throw SoakException.badInput(
                    "limits.maxP99 is set, but workload.type none drives no load whose latency could be measured.",
                    "Remove one of the two.");
        }
        return read(limits);
    }

    static Limits read(ConfigNode limits) {
        return new Limits(
                limits.has("maxP99") ? limits.duration("maxP99", Duration.ofMillis(1), Duration.ofDays(1)) : null,
                limits.has("minTps") ? Double.valueOf(limits.number("minTps", 0.001, 100_000_000)) : null,
                limits.has("maxVariation") ? Double.valueOf(limits.ratio("maxVariation", 0, 3)) : null,
                limits.has("maxGrowthPerDay") ? Long.valueOf(limits.size("maxGrowthPerDay", 1L << 55)) : null);
    }
}
