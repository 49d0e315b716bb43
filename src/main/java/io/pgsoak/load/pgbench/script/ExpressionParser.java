package io.pgsoak.load.pgbench.script;

import com.google.common.primitives.Longs;
import io.pgsoak.model.Format;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads an expression, by the precedence of its operators. */
public final class ExpressionParser {
    /** With these, neither reading nor evaluating can run out of stack. */
    static final int MAX_TOKENS = 2000;

    static final int DEEPEST = 100;

    private static final Pattern TOKEN = Pattern.compile("\\s*+(:?" + Variables.NAME
            + "|(?:[0-9]++(?:\\.[0-9]*+)?|\\.[0-9]++)(?:[eE][+-]?[0-9]++)?|<<|>>|<=|>=|<>|!=|\\S)");
    private static final String END = "";

    /** From the loosest to the tightest. */
    private enum Level {
        ANY,
        OR,
        AND,
        NOT,
        IS,
        COMPARISON,
        BITS,
        SUM,
        PRODUCT,
        SIGN
    }

    private final List<String> tokens;
    private final Set<String> variables;
    private int at;
    private int depth;

    private ExpressionParser(List<String> tokens, Set<String> variables) {
        this.tokens = tokens;
        this.variables = variables;
    }

    /** Adds the names of the variables that it reads to a set. */
    public static Expression parse(String text, Set<String> variables) {
        List<String> tokens = new ArrayList<>();
        for (Matcher token = TOKEN.matcher(text); token.lookingAt(); token.region(token.end(), text.length())) {
            if (tokens.size() == MAX_TOKENS) {
                throw new ScriptException("the expression has more than " + MAX_TOKENS + " words and signs");
            }
            tokens.add(
                    token.group(1).startsWith(":")
                            ? token.group(1)
                            : token.group(1).toLowerCase(Locale.ROOT));
        }
        ExpressionParser parser = new ExpressionParser(tokens, variables);
        Expression expression = parser.expression(Level.ANY);
        parser.expect(END);
        return expression;
    }

    /** Reads on while the operators bind more tightly than the one around it. */
    private Expression expression(Level around) {
        if (++depth > DEEPEST) {
            throw new ScriptException("the expression is nested more than " + DEEPEST + " deep");
        }
        Expression left = operand();
        for (Level level = level(peek()); level != null && level.compareTo(around) > 0; level = level(peek())) {
            String sign = take();
            left = level == Level.IS ? test(sign, left) : Operators.of(sign, left, expression(level));
            if (level == Level.COMPARISON && level(peek()) == level) {
                throw unexpected(peek());
            }
        }
        depth--;
        return left;
    }

    private static @Nullable Level level(String sign) {
        return switch (sign) {
            case "or" -> Level.OR;
            case "and" -> Level.AND;
            case "is", "isnull", "notnull" -> Level.IS;
            case "=", "<>", "!=", "<", "<=", ">", ">=" -> Level.COMPARISON;
            case "|", "#", "&", "<<", ">>" -> Level.BITS;
            case "+", "-" -> Level.SUM;
            case "*", "/", "%" -> Level.PRODUCT;
            default -> null;
        };
    }

    private Expression test(String word, Expression operand) {
        boolean negated = word.equals("notnull") || (word.equals("is") && accept("not"));
        String which = word.equals("is") ? take() : "null";
        Object wanted = constant(which).orElseThrow(() -> unexpected(which));
        return scope -> operand.evaluate(scope).equals(wanted) != negated;
    }

    private Expression operand() {
        String token = take();
        return switch (token) {
            case "not" -> Operators.not(expression(Level.NOT));
            case "~" -> Operators.of("#", scope -> -1L, expression(Level.BITS));
            case "+" -> expression(Level.SIGN);
            case "-" ->
                accept("9223372036854775808")
                        ? scope -> Long.MIN_VALUE
                        : Operators.of("-", scope -> 0L, expression(Level.SIGN));
            case "(" -> upTo(")");
            case "case" -> choice();
            default -> word(token);
        };
    }

    private Expression word(String token) {
        Optional<Object> constant = constant(token).or(() -> number(token));
        if (constant.isPresent()) {
            Object value = constant.get();
            return scope -> value;
        }
        if (token.length() > 1 && token.startsWith(":")) {
            String name = token.substring(1);
            variables.add(name);
            return scope -> scope.value(name);
        }
        if (!Variables.NAME.matcher(token).matches() || !accept("(")) {
            throw unexpected(token);
        }
        List<Expression> arguments = new ArrayList<>();
        if (!accept(")")) {
            do {
                arguments.add(expression(Level.ANY));
            } while (accept(","));
            expect(")");
        }
        return Functions.call(token, arguments);
    }

    private Expression choice() {
        List<Expression> parts = new ArrayList<>();
        expect("when");
        do {
            parts.add(upTo("then"));
            parts.add(expression(Level.ANY));
        } while (accept("when"));
        Expression otherwise = accept("else") ? expression(Level.ANY) : scope -> Values.NULL;
        expect("end");
        return scope -> {
            for (int i = 0; i < parts.size(); i += 2) {
                if (Values.isTrue(parts.get(i).evaluate(scope))) {
                    return parts.get(i + 1).evaluate(scope);
                }
            }
            return otherwise.evaluate(scope);
        };
    }

    private static Optional<Object> constant(String token) {
        return Optional.ofNullable(
                Map.of("null", Values.NULL, "true", true, "false", false).get(token));
    }

    private static Optional<Object> number(String token) {
        if (!token.matches("\\.?[0-9].*")) {
            return Optional.empty();
        }
        Number value = token.matches("[0-9]+") ? (Number) Longs.tryParse(token) : (Number) Double.valueOf(token);
        if (value == null || Double.isInfinite(value.doubleValue())) {
            throw new ScriptException("the number " + Format.quote(token) + " is too large");
        }
        return Optional.of(value);
    }

    private Expression upTo(String closing) {
        Expression inner = expression(Level.ANY);
        expect(closing);
        return inner;
    }

    private String peek() {
        return at < tokens.size() ? tokens.get(at) : END;
    }

    private String take() {
        String token = peek();
        at++;
        return token;
    }

    private boolean accept(String token) {
        boolean next = peek().equals(token);
        at += next ? 1 : 0;
        return next;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw unexpected(peek());
        }
    }

    private static ScriptException unexpected(String token) {
        return new ScriptException(
                token.equals(END) ? "the expression ends too soon" : Format.quote(token) + " is not expected here");
    }
}
