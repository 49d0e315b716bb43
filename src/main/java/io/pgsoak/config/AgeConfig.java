package io.pgsoak.config;

import io.pgsoak.model.SoakException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The keys under {@code workload} that age the data before a run.
 *
 * @param age null to take the data as it is
 * @param ageReplay about how long the load is replayed; null to follow from the age
 * @param ageBurnsIds whether ids may be used up on a server that is not pgsoak's own
 */
public record AgeConfig(
        @Allowed(min = "1s", max = "3650d", wholeSeconds = true) @Nullable
        Duration age,

        @Allowed(min = "1s", max = "7d") @Nullable Duration ageReplay,
        boolean ageBurnsIds) {
    private static final Duration SHORTEST_REPLAY = Duration.ofSeconds(5);
    private static final Duration LONGEST_REPLAY = Duration.ofMinutes(10);
    private static final int AGE_OVER_REPLAY = 25;

    static AgeConfig of(ConfigGroup workload, LoadConfig load) {
        AgeConfig config = workload.bind(AgeConfig.class);
        if (config.age != null && load.onlyWatches()) {
            throw SoakException.badInput(
                    "workload.age is set, but workload.type none has no data to age.",
                    "Remove one of the two. To age an application's load, 'pgsoak capture' it, and run its twin.");
        }
        return config;
    }

    public Duration replayTime() {
        if (ageReplay != null) {
            return ageReplay;
        }
        Duration share = age == null ? Duration.ZERO : age.dividedBy(AGE_OVER_REPLAY);
        return share.compareTo(SHORTEST_REPLAY) < 0
                ? SHORTEST_REPLAY
                : share.compareTo(LONGEST_REPLAY) > 0 ? LONGEST_REPLAY : share;
    }
}
