package io.pgsoak.config;

import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads durations such as {@code 90s}, {@code 1.5h}, {@code 1h30m} and {@code 7 days}. */
public final class Durations {
    private static final int MAX_TEXT = 64;
    private static final Pattern PART = Pattern.compile("\\G\\s*([0-9]{1,9}(?:\\.[0-9]{1,9})?)\\s*([a-zA-Z]+)\\s*");
    private static final long MILLIS_A_DAY = Duration.ofDays(1).toMillis();

    private Durations() {}

    public static Optional<Duration> parse(String text) {
        if (text.isEmpty() || text.length() > MAX_TEXT) {
            return Optional.empty();
        }
        Matcher part = PART.matcher(text);
        double millis = 0;
        int end = 0;
        while (part.find()) {
            long unit = unitMillis(part.group(2).toLowerCase(Locale.ROOT));
            if (unit == 0) {
                return Optional.empty();
            }
            millis += Double.parseDouble(part.group(1)) * unit;
            end = part.end();
        }
        return end == text.length() ? Optional.of(Duration.ofMillis(Math.round(millis))) : Optional.empty();
    }

    private static long unitMillis(String unit) {
        return switch (unit) {
            case "ms" -> 1;
            case "s", "sec", "secs", "second", "seconds" -> 1_000;
            case "m", "min", "mins", "minute", "minutes" -> 60_000;
            case "h", "hr", "hrs", "hour", "hours" -> 3_600_000;
            case "d", "day", "days" -> MILLIS_A_DAY;
            case "w", "week", "weeks" -> 7 * MILLIS_A_DAY;
            default -> 0;
        };
    }
}
