package io.pgsoak.config;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The user's own limits on a whole run. Each is null where there is none.
 *
 * @param maxVariation the coefficient of variation of the single seconds
 * @param maxGrowthPerDay in bytes of the whole database
 */
public record Limits(
        @Allowed(min = "1ms", max = "1d") @Nullable Duration maxP99,
        @Allowed(min = "0.001", max = "100000000") @Nullable Double minTps,
        @Allowed(max = "300%") @Nullable Double maxVariation,
        @Allowed(max = "32768TB") @Nullable Long maxGrowthPerDay) {}
