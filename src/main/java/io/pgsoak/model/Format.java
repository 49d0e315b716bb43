package io.pgsoak.model;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** Quantities and names as people read them, the same in every locale. */
public final class Format {
    private static final List<String> SIZE_UNITS = List.of("B", "kB", "MB", "GB", "TB", "PB");
    private static final int MAX_QUOTE = 80;
    private static final int MAX_LISTED = 3;
    /** With the blanks around it. A run of blanks is tried only from its start, or a long one would take quadratic time. */
    private static final Pattern LINE_BREAK = Pattern.compile("(?:(?<![ \\t])[ \\t]++)?\\v[\\s\\v]*+");

    private Format() {}

    /** A size in PostgreSQL's units, which are powers of 1024. */
    public static String bytes(double bytes) {
        double value = Math.abs(bytes);
        int unit = 0;
        while (value >= 1024 && unit < SIZE_UNITS.size() - 1) {
            value /= 1024;
            unit++;
        }
        return (bytes < 0 ? "-" : "") + number(value) + " " + SIZE_UNITS.get(unit);
    }

    /** Whole above 100, otherwise three significant digits. */
    public static String number(double value) {
        if (!Double.isFinite(value)) {
            return "?";
        }
        if (Math.abs(value) >= 100) {
            return String.format(Locale.ROOT, "%,d", Math.round(value));
        }
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    /** A count with its noun, such as {@code 1 vacuum} or {@code 1,200 vacuums}. */
    public static String count(double count, String noun) {
        return number(count) + " " + noun + (count == 1 ? "" : "s");
    }

    public static String count(long count, String noun) {
        return count((double) count, noun);
    }

    public static String percent(double ratio) {
        double percent = ratio * 100;
        return String.format(Locale.ROOT, Math.abs(percent) < 10 ? "%.1f%%" : "%.0f%%", percent);
    }

    public static String millis(double millis) {
        return millis < 1000 ? number(millis) + " ms" : number(millis / 1000) + " s";
    }

    /** The two largest units, in a form that the configuration accepts: {@code 1h30m}. */
    public static String duration(Duration duration) {
        if (duration.toDays() > 0) {
            return pair(duration.toDays(), "d", duration.toHoursPart(), "h");
        }
        if (duration.toHours() > 0) {
            return pair(duration.toHours(), "h", duration.toMinutesPart(), "m");
        }
        if (duration.toMinutes() > 0) {
            return pair(duration.toMinutes(), "m", duration.toSecondsPart(), "s");
        }
        return duration.toSeconds() == 0 && !duration.isZero()
                ? duration.toMillis() + "ms"
                : duration.toSeconds() + "s";
    }

    /** A duration, to the nearest second. */
    public static String seconds(double seconds) {
        return duration(Duration.ofSeconds(Math.round(seconds)));
    }

    /** A time that is foreseen, with no more digits than a forecast can bear. */
    public static String roughly(double seconds) {
        double days = seconds / 86_400;
        return days >= 730
                ? count(Math.round(days / 365), "year")
                : days >= 10 ? Math.round(days) + "d" : seconds(seconds);
    }

    /** Up to three things by name, and the number of the rest. */
    public static String list(List<String> names) {
        if (names.size() > MAX_LISTED) {
            return String.join(", ", names.subList(0, MAX_LISTED)) + " and " + (names.size() - MAX_LISTED) + " more";
        }
        int last = names.size() - 1;
        return last < 1
                ? String.join("", names)
                : String.join(", ", names.subList(0, last)) + " and " + names.get(last);
    }

    private static String pair(long large, String largeUnit, long small, String smallUnit) {
        return large + largeUnit + (small == 0 ? "" : small + smallUnit);
    }

    /**
     * Text from outside on one line, without the control characters that would steer a terminal or forge a log line.
     */
    public static String oneLine(String text) {
        return LINE_BREAK.matcher(text.strip()).replaceAll(" ").replaceAll("\\p{Cc}", "?");
    }

    /** A user's value, quoted and cut to a length that suits a message. */
    public static String quote(String text) {
        return "'" + oneLine(text.length() > MAX_QUOTE ? text.substring(0, MAX_QUOTE) + "..." : text) + "'";
    }

    /** One word of a shell command that is printed for the user to paste. */
    public static String shellWord(String word) {
        return word.matches("[\\w./:=@+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
