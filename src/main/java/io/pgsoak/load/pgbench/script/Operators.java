package io.pgsoak.load.pgbench.script;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntPredicate;
import java.util.function.LongBinaryOperator;

/** The operators between two values. With a double on either side they work in doubles, and with a NULL they give NULL. */
final class Operators {
    private static final Map<String, BinaryOperator<Object>> BY_SIGN = Map.ofEntries(
            Map.entry("+", arithmetic(Math::addExact, (a, b) -> a + b)),
            Map.entry("-", arithmetic(Math::subtractExact, (a, b) -> a - b)),
            Map.entry("*", arithmetic(Math::multiplyExact, (a, b) -> a * b)),
            Map.entry("/", arithmetic((a, b) -> b == -1 ? Math.negateExact(a) : a / divisor(b), (a, b) -> a / b)),
            Map.entry("%", whole((a, b) -> a % divisor(b))),
            Map.entry("&", whole((a, b) -> a & b)),
            Map.entry("|", whole((a, b) -> a | b)),
            Map.entry("#", whole((a, b) -> a ^ b)),
            Map.entry("<<", whole((a, b) -> a << b)),
            Map.entry(">>", whole((a, b) -> a >> b)),
            Map.entry("=", comparison(order -> order == 0, false)),
            Map.entry("<>", comparison(order -> order != 0, true)),
            Map.entry("!=", comparison(order -> order != 0, true)),
            Map.entry("<", comparison(order -> order < 0, false)),
            Map.entry("<=", comparison(order -> order <= 0, false)),
            Map.entry(">", comparison(order -> order > 0, false)),
            Map.entry(">=", comparison(order -> order >= 0, false)));

    private Operators() {}

    static Expression of(String sign, Expression left, Expression right) {
        if (sign.equals("and") || sign.equals("or")) {
            return logical(sign.equals("or"), left, right);
        }
        BinaryOperator<Object> operator = requireNonNull(BY_SIGN.get(sign));
        return scope -> {
            Object first = left.evaluate(scope);
            Object second = right.evaluate(scope);
            return Values.isNull(first) || Values.isNull(second) ? Values.NULL : operator.apply(first, second);
        };
    }

    static Expression not(Expression operand) {
        return scope -> {
            Object value = operand.evaluate(scope);
            return Values.isNull(value) ? value : !Values.isTrue(value);
        };
    }

    /** Unlike in SQL, a NULL on the left settles it too. */
    private static Expression logical(boolean settling, Expression left, Expression right) {
        return scope -> {
            Object first = left.evaluate(scope);
            Object last = Values.isNull(first) || Values.isTrue(first) == settling ? first : right.evaluate(scope);
            return Values.isNull(last) ? last : Values.isTrue(last);
        };
    }

    private static BinaryOperator<Object> arithmetic(LongBinaryOperator whole, DoubleBinaryOperator real) {
        BinaryOperator<Object> exact = whole(whole);
        return (a, b) -> a instanceof Double || b instanceof Double
                ? Double.valueOf(real.applyAsDouble(Values.real(a), Values.real(b)))
                : exact.apply(a, b);
    }

    private static BinaryOperator<Object> whole(LongBinaryOperator operator) {
        return (a, b) -> {
            try {
                return operator.applyAsLong(Values.whole(a), Values.whole(b));
            } catch (ArithmeticException e) {
                throw new ScriptException("the result does not fit an integer");
            }
        };
    }

    private static BinaryOperator<Object> comparison(IntPredicate holds, boolean withNaN) {
        return (a, b) -> {
            if (a instanceof Long first && b instanceof Long second) {
                return holds.test(Long.compare(first, second));
            }
            // Adding 0 makes the two zeros one.
            double first = Values.real(a) + 0.0;
            double second = Values.real(b) + 0.0;
            return (Double.isNaN(first) || Double.isNaN(second)) ? withNaN : holds.test(Double.compare(first, second));
        };
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw new ScriptException("division by zero");
        }
        return value;
    }
}
