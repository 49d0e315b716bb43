package io.pgsoak.report.analyze.input;

import io.pgsoak.model.Labelled;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** How a file writes numbers. {@code 1,234} and {@code 1.234} mean nothing until that is known. */
public enum DecimalStyle implements Labelled {
    POINT,
    COMMA,
    /** Only whole numbers occur, so either mark before three digits groups thousands. */
    WHOLE,
    /** Nothing has shown which it is: a point is taken for decimals, and a comma only where it can be nothing else. */
    UNSURE;

    private static final int MAX_NUMBER = 48;
    private static final int EXACT_DIGITS = 15;
    private static final String EXPONENT = "(?:[eE][+-]?\\d{1,2})?";
    private static final Pattern WITH_POINT = Pattern.compile(
            "[+-]?(?:(?:\\d+|[1-9]\\d{0,2}([, '])\\d{3}(?:\\1\\d{3})*)(?:\\.\\d*)?|\\.\\d+)" + EXPONENT);
    private static final Pattern WITH_COMMA =
            Pattern.compile("[+-]?(?:\\d+|[1-9]\\d{0,2}([. '])\\d{3}(?:\\1\\d{3})*)(?:,\\d+)?" + EXPONENT);
    private static final Pattern EITHER = Pattern.compile("[+-]?[1-9]\\d{0,2}[.,]\\d{3}");
    private static final Pattern UNIT =
            Pattern.compile("(?i)(?<=\\d) ?(?:s|secs?|seconds|[tqr]ps|ops|[a-z]{0,12}/s(?:ec|econd)?)$");
    private static final Pattern MISSING =
            Pattern.compile("(?i)|-+|[+-]?(?:nan|inf|infinity)|#?n/?a|null|none|undefined|#[a-z/0]+[!?]");

    /** The value of a cell; NaN if it is no number in this style. */
    public double parse(String cell) {
        double plain = plain(cell, 0, cell.length(), this == POINT || this == UNSURE);
        if (!Double.isNaN(plain) || cell.length() > MAX_NUMBER) {
            return plain;
        }
        String text = UNIT.matcher(cell).replaceFirst("");
        DecimalStyle style = this;
        if (isAmbiguous(text)) {
            if (this == WHOLE) {
                style = text.contains(",") ? POINT : COMMA;
            } else if (this == UNSURE) {
                return text.contains(",") ? Double.NaN : Double.parseDouble(text);
            }
        } else if (this == WHOLE || this == UNSURE) {
            style = WITH_POINT.matcher(text).matches() ? POINT : COMMA;
        }
        if (style == POINT) {
            return WITH_POINT.matcher(text).matches() ? Double.parseDouble(text.replaceAll("[, ']", "")) : Double.NaN;
        }
        return WITH_COMMA.matcher(text).matches()
                ? Double.parseDouble(text.replaceAll("[. ']", "").replace(',', '.'))
                : Double.NaN;
    }

    /** The common case, without allocation: digits, with at most one point if that is allowed. Otherwise NaN. */
    public static double plain(String text, int from, int to, boolean pointAllowed) {
        long digits = 0;
        int count = 0;
        int point = -1;
        for (int at = from; at < to; at++) {
            char c = text.charAt(at);
            if (c >= '0' && c <= '9') {
                digits = digits * 10 + (c - '0');
                count++;
            } else if (c == '.' && pointAllowed && point < 0) {
                point = at;
            } else {
                return Double.NaN;
            }
        }
        if (count == 0 || count > MAX_NUMBER) {
            return Double.NaN;
        }
        if (count > EXACT_DIGITS) {
            return Double.parseDouble(text.substring(from, to));
        }
        return point < 0 ? (double) digits : (double) digits / Math.pow(10, to - point - 1);
    }

    public static boolean isNumber(String cell) {
        return !Double.isNaN(WHOLE.parse(cell));
    }

    /** Whether the cell says that there is no value. */
    public static boolean isMissing(String cell) {
        return MISSING.matcher(cell).matches();
    }

    public static boolean isAmbiguous(String cell) {
        return EITHER.matcher(cell).matches();
    }

    /** The style of the first cell that can be read in only one. */
    public static Optional<DecimalStyle> shownBy(Stream<String> cells) {
        return cells.filter(cell -> Double.isNaN(POINT.parse(cell)) != Double.isNaN(COMMA.parse(cell)))
                .findFirst()
                .map(cell -> Double.isNaN(POINT.parse(cell)) ? COMMA : POINT);
    }
}
