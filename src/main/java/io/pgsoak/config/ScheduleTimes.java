package io.pgsoak.config;

import java.time.Duration;

/**
 * When a line of the schedule applies. All are seconds of load, so that a pause or a restart shifts nothing.
 *
 * @param length 0 if the line does not say
 * @param every 0 for once
 */
public record ScheduleTimes(long at, long length, long every) {
    private static final Duration MAX_LENGTH = Duration.ofDays(3650);

    static ScheduleTimes read(ConfigNode line) {
        ScheduleTimes times =
                new ScheduleTimes(seconds(line, "at", 0), seconds(line, "for", 1), seconds(line, "every", 1));
        if (times.every > 0 && times.length > times.every) {
            throw line.wrong("for", "no longer than 'every'");
        }
        return times;
    }

    /** The second at which it last began, up to and including a second; -1 if it has not yet. */
    public long lastStart(long second) {
        return second < at ? -1 : every == 0 ? at : second - (second - at) % every;
    }

    private static long seconds(ConfigNode line, String key, long least) {
        if (!line.has(key)) {
            return 0;
        }
        Duration time = line.text(key).strip().equals("0") && least == 0
                ? Duration.ZERO
                : line.duration(key, Duration.ofSeconds(least), MAX_LENGTH);
        if (time.toMillisPart() != 0) {
            throw line.wrong(key, "a whole number of seconds");
        }
        return time.toSeconds();
    }
}
