package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Labelled;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one column's times into seconds. It follows a clock past midnight, so it takes them in order. */
public final class TimeColumn {
    /** No run lasts this long, and no recording is this old: a number above it is a date. */
    public static final double EARLIEST_EPOCH = 3e8;

    private static final double LATEST_EPOCH = 1e10;
    private static final int DAY = 86_400;
    private static final String CLOCK =
            "(?<h>\\d{1,4}):(?<m>[0-5]\\d)(?::(?<s>[0-6]\\d(?:[.,]\\d{1,9})?))? ?(?<half>[AP]M)?";
    private static final Pattern CLOCK_ONLY = Pattern.compile("(?i)" + CLOCK);
    private static final Pattern DATED =
            Pattern.compile("(?i)(?<a>\\d{1,4})(?<mark>[-/.])(?<b>\\d{1,2})[-/.](?<c>\\d{1,4})" + "(?:T|,? +|[-_])"
                    + CLOCK + " ?(?:Z|UTC|GMT)?(?<zone>[+-]\\d\\d(?::?\\d\\d)?)?(?: ?[A-Z]{3,5})?");

    /** What a bare number counts. */
    public enum Unit implements Labelled {
        US(1e-6),
        MS(1e-3),
        S(1),
        MIN(60),
        H(3600),
        /** A spreadsheet's, in which a date is a number of days. */
        D(DAY);

        private final double seconds;

        Unit(double seconds) {
            this.seconds = seconds;
        }

        double seconds() {
            return seconds;
        }
    }

    /** Whether the day or the month comes first in a date that ends with its year. */
    public enum DateOrder implements Labelled {
        DMY,
        MDY
    }

    private final DecimalStyle decimal;
    private final @Nullable Unit unit;
    private final DateOrder order;
    private double lastClock;
    private long days;

    public TimeColumn(DecimalStyle decimal, @Nullable Unit unit, DateOrder order) {
        this.decimal = decimal;
        this.unit = unit;
        this.order = order;
    }

    public static boolean isTime(String cell) {
        return DecimalStyle.isNumber(cell)
                || CLOCK_ONLY.matcher(cell).matches()
                || DATED.matcher(cell).matches();
    }

    /** The order that these cells leave no doubt of, or that makes no difference to them. */
    public static Optional<DateOrder> orderOf(List<String> cells) {
        boolean doubt = false;
        for (String cell : cells) {
            Matcher date = DATED.matcher(cell);
            if (date.matches() && date.group("a").length() <= 2) {
                if (date.group("mark").equals(".") || whole(date, "a") > 12) {
                    return Optional.of(DateOrder.DMY);
                }
                if (whole(date, "b") > 12) {
                    return Optional.of(DateOrder.MDY);
                }
                doubt = true;
            }
        }
        return doubt ? Optional.empty() : Optional.of(DateOrder.DMY);
    }

    /** Seconds since the epoch, since midnight or since the start; NaN if the cell is no time. */
    public double parse(String cell) {
        if (cell.indexOf(':') < 0) {
            return ofNumber(decimal.parse(cell));
        }
        Matcher date = DATED.matcher(cell);
        if (date.matches()) {
            return ofDate(date);
        }
        Matcher clock = CLOCK_ONLY.matcher(cell);
        if (!clock.matches()) {
            return Double.NaN;
        }
        double seconds = clock.group("s") == null && unit == Unit.S ? ofClock(clock) / 60 : ofClock(clock);
        if (lastClock < DAY && lastClock - seconds > DAY * 0.75) {
            days++;
        }
        lastClock = seconds;
        return seconds + (double) (days * DAY);
    }

    /** The size of an epoch time tells its unit more surely than a header does. */
    private double ofNumber(double number) {
        if (unit == Unit.D) {
            // The usual five decimals are off by up to 0.43 s.
            return Math.rint((number > DayNumbers.EPOCH ? number - DayNumbers.EPOCH : number) * DAY);
        }
        boolean elapsedMicros = unit == Unit.US && number > LATEST_EPOCH && number < EARLIEST_EPOCH * 1e6;
        boolean elapsed = unit != null && unit.seconds < 1 && (number < EARLIEST_EPOCH * 1e3 || elapsedMicros);
        if (elapsed || number < EARLIEST_EPOCH) {
            return unit == null ? number : number * unit.seconds;
        }
        double seconds = number;
        for (int i = 0; i < 3 && seconds > LATEST_EPOCH; i++) {
            seconds /= 1000;
        }
        return seconds > LATEST_EPOCH ? Double.NaN : seconds;
    }

    private double ofDate(Matcher date) {
        int a = whole(date, "a");
        int b = whole(date, "b");
        int c = whole(date, "c");
        int year = c < 100 ? 2000 + c : c;
        try {
            LocalDate day = date.group("a").length() > 2
                    ? LocalDate.of(a, b, c)
                    : order == DateOrder.DMY ? LocalDate.of(year, b, a) : LocalDate.of(year, a, b);
            String zone = date.group("zone");
            int offset = zone == null ? 0 : ZoneOffset.of(zone).getTotalSeconds();
            return (double) (day.toEpochDay() * DAY - offset) + ofClock(date);
        } catch (DateTimeException e) {
            return Double.NaN;
        }
    }

    private static double ofClock(Matcher clock) {
        String half = clock.group("half");
        String seconds = clock.group("s");
        int hours = half == null ? whole(clock, "h") : whole(clock, "h") % 12 + (half.equalsIgnoreCase("PM") ? 12 : 0);
        return hours * 3600.0
                + whole(clock, "m") * 60.0
                + (seconds == null ? 0 : Double.parseDouble(seconds.replace(',', '.')));
    }

    private static int whole(Matcher matcher, String group) {
        return Integer.parseInt(matcher.group(group));
    }
}
