package io.pgsoak.capture.sql;

import static com.google.common.base.Preconditions.checkState;

import com.google.common.base.Ascii;
import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.ScriptLexer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A statement or a routine's body, cut into tokens, without its comments. A place beyond either end holds an empty token. */
public record Tokens(List<Token> all) {
    private static final Pattern PLAIN = Pattern.compile(
            "(?<word>[A-Za-z_\\P{ASCII}][\\w$\\P{ASCII}]*+)|(?<constant>\\$\\d++|\\.?\\d(?:[eE][+-]\\d|[\\w.])*+)|::|(?:(?!--|/\\*)[-+*/<>=~!@#%^&|?])++|(?s:.)");
    private static final Token NONE = new Token(Kind.SYMBOL, "", -1, false);
    /** {@code pg_stat_activity} has only the beginning of a long statement. */
    private static final int WORDS_IN_A_SHAPE = 64;

    /** A constant is a literal or a parameter. */
    public enum Kind {
        WORD,
        QUOTED,
        CONSTANT,
        SYMBOL
    }

    /**
     * One token.
     *
     * @param depth how many brackets are open around it
     * @param spaced whether there is space before it
     */
    public record Token(Kind kind, String text, int depth, boolean spaced) {
        public boolean isName() {
            return kind == Kind.WORD || kind == Kind.QUOTED;
        }

        /** As the catalog would spell it. */
        public String name() {
            return kind == Kind.QUOTED
                    ? text.substring(1, text.length() - 1).replace("\"\"", "\"")
                    : Ascii.toLowerCase(text);
        }

        /** Whether it is one of some keywords or symbols, which are given in lower case with spaces between them. */
        public boolean is(String any) {
            return (kind == Kind.WORD || kind == Kind.SYMBOL)
                    && !text.isEmpty()
                    && (" " + any + " ").contains(" " + name() + " ");
        }
    }

    /** Text that is cut off within a quote ends before that. */
    public static Tokens of(String sql) {
        List<Token> all = new ArrayList<>();
        Matcher plain = PLAIN.matcher(sql);
        int depth = 0;
        boolean spaced = false;
        for (int at = 0; at < sql.length(); ) {
            int end;
            try {
                end = ScriptLexer.endOfQuoted(sql, at);
            } catch (ScriptException e) {
                break;
            }
            char first = sql.charAt(at);
            if (Character.isWhitespace(first) || (end > at && (first == '-' || first == '/'))) {
                spaced = true;
                at = Math.max(end, at + 1);
                continue;
            }
            Kind kind = first == '"' ? Kind.QUOTED : Kind.CONSTANT;
            if (end == at) {
                checkState(plain.region(at, sql.length()).lookingAt());
                end = plain.end();
                kind = plain.group("word") != null
                        ? Kind.WORD
                        : plain.group("constant") != null ? Kind.CONSTANT : Kind.SYMBOL;
            }
            // The letter before a string, as in E'', is a part of it.
            if (!(kind == Kind.WORD && end == at + 1 && sql.startsWith("'", end))) {
                depth -= first == ')' || first == ']' ? 1 : 0;
                all.add(new Token(kind, sql.substring(at, end), depth, spaced));
                depth += first == '(' || first == '[' ? 1 : 0;
                spaced = false;
            }
            at = end;
        }
        while (!all.isEmpty() && all.get(all.size() - 1).is(";")) {
            all.remove(all.size() - 1);
        }
        return new Tokens(all);
    }

    public Token at(int place) {
        return place >= 0 && place < all.size() ? all.get(place) : NONE;
    }

    public int size() {
        return all.size();
    }

    public boolean has(String keywords) {
        return all.stream().anyMatch(token -> token.is(keywords));
    }

    /** The first of some keywords from a place on, within the same brackets and statement, or else where those end. */
    int find(int from, String keywords) {
        int depth = at(from).depth;
        int place = from;
        while (place < size()
                && at(place).depth >= depth
                && !at(place).is(";")
                && !(at(place).depth == depth && at(place).is(keywords))) {
            place++;
        }
        return place;
    }

    Tokens between(int from, int to) {
        return new Tokens(all.subList(Math.min(from, size()), Math.max(Math.min(from, size()), Math.min(to, size()))));
    }

    /** With some text before the token at a place, such as a table's schema. */
    public Tokens prefixed(int place, String prefix) {
        List<Token> changed = new ArrayList<>(all);
        changed.set(place, new Token(Kind.WORD, prefix + at(place).text, at(place).depth, at(place).spaced));
        return new Tokens(changed);
    }

    public Set<String> names() {
        return all.stream().filter(Token::isName).map(Token::name).collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /** The same for a statement as it was sent and as {@code pg_stat_statements} has it. */
    public String shape() {
        return all.stream()
                .filter(token -> token.isName() && !token.is("true false null"))
                .limit(WORDS_IN_A_SHAPE)
                .map(Token::name)
                .collect(Collectors.joining(" "));
    }

    /** Its text, with another in the place of each token. */
    String write(IntFunction<String> text) {
        return IntStream.range(0, size())
                .mapToObj(place -> (at(place).spaced ? " " : "") + text.apply(place))
                .collect(Collectors.joining())
                .strip();
    }

    /** Without any constant. Lists of them that differ only in length become one. */
    public String withoutConstants() {
        return write(place -> at(place).kind == Kind.CONSTANT ? "?" : at(place).text)
                .replaceAll("(?i)\\b(IN ?\\(\\?)(?:, ?\\?)++", "$1");
    }
}
