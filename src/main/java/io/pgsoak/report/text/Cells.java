package io.pgsoak.report.text;

import io.pgsoak.model.Format;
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
        return value == null ? UNKNOWN : Format.number(value.doubleValue());
    }

    public static String bytes(@Nullable Number value) {
        return value == null ? UNKNOWN : Format.bytes(value.doubleValue());
    }

    public static String change(long bytes) {
        return (bytes > 0 ? "+" : "") + Format.bytes((double) bytes);
    }

    public static String millis(@Nullable Double value) {
        return value == null ? UNKNOWN : Format.millis(value);
    }

    public static String seconds(double seconds) {
        return Format.duration(Duration.ofSeconds(Math.round(seconds)));
    }

    public static String time(Instant time) {
        return TIME.format(time);
    }
}
