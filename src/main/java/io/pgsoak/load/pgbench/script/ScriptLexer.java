package io.pgsoak.load.pgbench.script;

import io.pgsoak.model.Format;
import io.pgsoak.model.Secrets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a script into statements and backslash commands, where psql would. */
public final class ScriptLexer {
    private static final Pattern DOLLAR_TAG = Pattern.compile("\\$(?:" + Variables.NAME + ")?\\$");

    private static final Pattern ROUTINE =
            Pattern.compile("(?i)create\\s++(?:or\\s++replace\\s++)?(?:function|procedure)\\b");
    private static final Pattern BLOCK_WORD = Pattern.compile("(?i)(?:begin|case|(end))(?![\\w$\\P{ASCII}])");

    /** A statement without its line comments and its semicolon, or a command without its backslash. */
    public record Piece(int line, boolean isCommand, String text) {}

    private final String text;
    private int at;
    private int line = 1;
    private int counted;

    public ScriptLexer(String text) {
        this.text = text;
    }

    /** The line on which the last piece begins, even if it could not be read. */
    public int line() {
        return line;
    }

    /** Where the last piece ended: at its semicolon, a backslash, the end of its line or of the text. */
    public int position() {
        return at;
    }

    public Optional<Piece> next() {
        StringBuilder comments = new StringBuilder();
        while (at < text.length()
                && (Character.isWhitespace(text.charAt(at)) || text.charAt(at) == ';' || isComment(at))) {
            countLines();
            int end = isComment(at) ? endOfQuoted(text, at) : at + 1;
            if (text.startsWith("/*", at)) {
                comments.append(text, at, end).append(' ');
            } else if (text.charAt(at) == ';') {
                comments.setLength(0);
            }
            at = end;
        }
        countLines();
        if (at == text.length()) {
            return Optional.empty();
        }
        return Optional.of(text.charAt(at) == '\\' && !text.startsWith("\\;", at) ? command() : statement(comments));
    }

    /** The end of the string, quoted name or comment that begins at a place; that place if none does. */
    public static int endOfQuoted(String sql, int from) {
        char first = sql.charAt(from);
        if (sql.startsWith("--", from)) {
            int end = sql.indexOf('\n', from);
            return end < 0 ? sql.length() : end;
        }
        if (sql.startsWith("/*", from)) {
            return Secrets.endOfComment(sql, from).orElseThrow(() -> new ScriptException("a comment is not closed"));
        }
        if (first == '\'' || first == '"') {
            boolean escapes = first == '\''
                    && from > 0
                    && Character.toLowerCase(sql.charAt(from - 1)) == 'e'
                    && !isInWord(sql, from - 2);
            return endOfString(sql, from, escapes);
        }
        if (first != '$' || isInWord(sql, from - 1)) {
            return from;
        }
        Matcher tag = DOLLAR_TAG.matcher(sql).region(from, sql.length());
        if (!tag.lookingAt()) {
            return from;
        }
        int closing = sql.indexOf(tag.group(), tag.end());
        if (closing < 0) {
            throw new ScriptException("the quote " + Format.quote(tag.group()) + " is not closed");
        }
        return closing + tag.group().length();
    }

    private Piece command() {
        StringBuilder command = new StringBuilder();
        for (at++; at < text.length() && text.charAt(at) != '\n'; at++) {
            boolean continued = text.startsWith("\\\n", at);
            command.append(continued ? ' ' : text.charAt(at));
            at += continued ? 1 : 0;
        }
        return new Piece(line, true, command.toString().strip());
    }

    /** Takes the block comments before it. One may be a hint for the planner or for a proxy, or a tag for the log. */
    private Piece statement(StringBuilder sql) {
        boolean routine = ROUTINE.matcher(text).region(at, text.length()).lookingAt();
        int blocks = 0;
        for (int depth = 0; at < text.length(); ) {
            char next = text.charAt(at);
            int end = endOfQuoted(text, at);
            if (end > at) {
                sql.append(text, at, text.startsWith("--", at) ? at : end);
                at = end;
            } else if (text.startsWith("\\;", at) || text.startsWith("\\:", at)) {
                sql.append(text.charAt(at + 1));
                at += 2;
            } else if (next == '\\' || (next == ';' && depth <= 0 && blocks <= 0)) {
                break;
            } else {
                depth += next == '(' ? 1 : next == ')' ? -1 : 0;
                blocks += routine && depth == 0 ? blockStep() : 0;
                sql.append(next);
                at++;
            }
        }
        return new Piece(line, false, sql.toString().strip());
    }

    /** The body of a routine in standard SQL has semicolons between its BEGIN and its END. A CASE has an END too. */
    private int blockStep() {
        Matcher word = BLOCK_WORD.matcher(text).region(at, text.length());
        return isInWord(text, at - 1) || !word.lookingAt() ? 0 : word.group(1) == null ? 1 : -1;
    }

    /** A comment that is all that there is before a command, or the end, is no statement. */
    private boolean isComment(int place) {
        return text.startsWith("--", place) || text.startsWith("/*", place);
    }

    private void countLines() {
        for (; counted < at; counted++) {
            line += text.charAt(counted) == '\n' ? 1 : 0;
        }
    }

    private static int endOfString(String sql, int from, boolean escapes) {
        char quote = sql.charAt(from);
        for (int i = from + 1; i < sql.length(); i++) {
            boolean doubled = sql.charAt(i) == quote && i + 1 < sql.length() && sql.charAt(i + 1) == quote;
            if (doubled || (escapes && sql.charAt(i) == '\\')) {
                i++;
            } else if (sql.charAt(i) == quote) {
                return i + 1;
            }
        }
        throw new ScriptException("the quote " + quote + " is not closed");
    }

    private static boolean isInWord(String sql, int place) {
        return place >= 0
                && (Character.isLetterOrDigit(sql.charAt(place))
                        || sql.charAt(place) == '_'
                        || sql.charAt(place) == '$');
    }
}
