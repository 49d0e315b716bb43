package io.pgsoak.config;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * When a line of the schedule applies. All are seconds of load, so that a pause or a restart shifts nothing.
 *
 * @param length 0 if the line does not say
 * @param every 0 for once
 */
public record ScheduleTimes(long at, long length, long every) {
    @JsonCreator
    static ScheduleTimes of(
            @Allowed(min = "0s", max = "3650d", wholeSeconds = true, or = "0") @Nullable Duration at,
            @JsonProperty("for") @Allowed(min = "1s", max = "3650d", wholeSeconds = true) @Nullable Duration length,
            @Allowed(min = "1s", max = "3650d", wholeSeconds = true) @Nullable Duration every) {
        if (every != null && seconds(length) > seconds(every)) {
            throw new InvalidSetting("for", "no longer than 'every'");
        }
        return new ScheduleTimes(seconds(at), seconds(length), seconds(every));
    }

    /** The second at which it last began, up to and including a second; -1 if it has not yet. */
    public long lastStart(long second) {
        return second < at ? -1 : every == 0 ? at : second - (second - at) % every;
    }

    private static long seconds(@Nullable Duration time) {
        return time == null ? 0 : time.toSeconds();
    }
}
