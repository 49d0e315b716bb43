package io.pgsoak.render;

import io.pgsoak.model.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Values that may be unknown, as text. */
public final class Cells {
    public static final String UNKNOWN = "-";

    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);

    private Cells() {}

    public static String number(@Nullable Number value) {
        return value == null ? UNKNOWN : Words.number(value.doubleValue());
    }

    public static String bytes(@Nullable Number value) {
        return value == null ? UNKNOWN : Words.bytes(value.doubleValue());
    }

    public static String change(long bytes) {
        return (bytes > 0 ? "+" : "") + Words.bytes((double) bytes);
    }

    public static String millis(@Nullable Double value) {
        return value == null ? UNKNOWN : Words.millis(value);
    }

    public static String seconds(double seconds) {
        return Words.duration(Duration.ofSeconds(Math.round(seconds)));
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }
}
