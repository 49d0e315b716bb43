package io.pgsoak.load.pgbench.script;

import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Locale;
import java.util.Optional;

/** A value is a {@code Long}, a {@code Double}, a {@code Boolean} or {@link #NULL}. */
public final class Values {
    static final Object NULL = Null.NULL;

    private static final MathContext PRINTED_DIGITS = new MathContext(15, RoundingMode.HALF_EVEN);

    private enum Null {
        NULL
    }

    private Values() {}

    static boolean isNull(Object value) {
        return value instanceof Null;
    }

    public static boolean isTrue(Object value) {
        return value instanceof Boolean truth ? truth : value instanceof Number number && number.doubleValue() != 0;
    }

    /** A double is rounded to the nearest, and a half to the even one. */
    public static long whole(Object value) {
        if (value instanceof Long whole) {
            return whole;
        }
        double rounded = Math.rint(real(value));
        if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
            throw new ScriptException(text(value) + " does not fit an integer");
        }
        return (long) rounded;
    }

    static double real(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        throw new ScriptException(text(value) + " is no number");
    }

    /** Reads a variable that was defined outside the script, or came from the server. */
    static Optional<Object> parse(String text) {
        Long plain = Longs.tryParse(text);
        if (plain != null) {
            return Optional.of(plain);
        }
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (word.isEmpty()) {
            return Optional.empty();
        }
        if (word.equals("null")) {
            return Optional.of(NULL);
        }
        if ("true".startsWith(word) || "yes".startsWith(word) || word.equals("on")) {
            return Optional.of(true);
        }
        if ("false".startsWith(word) || "no".startsWith(word) || word.equals("off") || word.equals("of")) {
            return Optional.of(false);
        }
        if (word.matches("[+-]?[0-9]+")) {
            return Optional.ofNullable(Longs.tryParse(word.replace("+", "")));
        }
        return Optional.ofNullable(word.endsWith("d") || word.endsWith("f") ? null : Doubles.tryParse(text.strip()));
    }

    public static String text(Object value) {
        return value instanceof Double real ? fifteenDigits(real) : value.toString();
    }

    /** As C's {@code %.15g}, which decides whether the server takes it for an integer. */
    private static String fifteenDigits(double value) {
        if (!Double.isFinite(value)) {
            return Double.toString(value);
        }
        if (value == 0) {
            return 1 / value < 0 ? "-0" : "0";
        }
        BigDecimal digits = new BigDecimal(value, PRINTED_DIGITS).stripTrailingZeros();
        int exponent = digits.precision() - digits.scale() - 1;
        return exponent >= -4 && exponent < PRINTED_DIGITS.getPrecision()
                ? digits.toPlainString()
                : digits.scaleByPowerOfTen(-exponent).toPlainString() + String.format(Locale.ROOT, "e%+03d", exponent);
    }
}
