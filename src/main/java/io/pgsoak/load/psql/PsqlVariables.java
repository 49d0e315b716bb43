package io.pgsoak.load.psql;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.load.pgbench.script.ScriptException;
import io.pgsoak.load.pgbench.script.ScriptLexer;
import io.pgsoak.model.Format;
import io.pgsoak.postgres.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** psql's variables, and the arguments of its commands. */
final class PsqlVariables {
    private static final Pattern USE =
            Pattern.compile(":(?:(['\"])([\\w\\P{ASCII}]++)\\1|\\{\\?([\\w\\P{ASCII}]++)}|([\\w\\P{ASCII}]++))");
    private static final Pattern PART = Pattern.compile(
            "(?s)'((?:''|\\\\.|[^'\\\\])*+)'|\"[^\"]*+\"|" + USE.pattern().replace("\\1", "\\2") + "|.");
    private static final Pattern ESCAPE = Pattern.compile("(?s)''|\\\\(.)");
    private static final int MAX_VALUE = 1 << 20;

    private final Map<String, String> values;
    /** As in pgbench's scripts, the workload's own variables are also written into quotes. */
    private final Set<String> given;

    PsqlVariables(Map<String, String> given) {
        values = new HashMap<>(given);
        this.given = given.keySet();
    }

    void set(String name, @Nullable String value) {
        if (value != null && value.length() > MAX_VALUE) {
            throw new ScriptException(
                    "the variable " + Format.quote(name) + " is longer than " + Format.bytes(MAX_VALUE));
        }
        values.compute(name, (unused, former) -> value);
    }

    Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** Takes whether what is in quotes must stay as it is. */
    String fill(String sql, boolean verbatim) {
        if (sql.indexOf(':') < 0) {
            return sql;
        }
        StringBuilder filled = new StringBuilder();
        Matcher use = USE.matcher(sql);
        int quotedUntil = 0;
        for (int at = 0; at < sql.length(); ) {
            quotedUntil = at < quotedUntil ? quotedUntil : ScriptLexer.endOfQuoted(sql, at);
            boolean quoted = at < quotedUntil;
            String value = sql.charAt(at) == ':'
                            && (at == 0 || sql.charAt(at - 1) != ':')
                            && use.region(at, sql.length()).lookingAt()
                            && (!quoted || (!verbatim && use.group(4) != null && given.contains(use.group(4))))
                    ? value(use)
                    : null;
            if (value == null) {
                filled.append(sql.charAt(at++));
            } else {
                filled.append(value);
                at = use.end();
            }
        }
        return filled.toString();
    }

    List<String> arguments(String text) {
        List<String> arguments = new ArrayList<>();
        StringBuilder word = null;
        for (MatchResult part : PART.matcher(text).results().toList()) {
            String found = part.group();
            if (found.matches("[`\\\\']")) {
                throw new ScriptException(
                        switch (found) {
                            case "`" -> "pgsoak runs no shell command, and so nothing in backquotes";
                            case "'" -> "the quote ' is not closed";
                            default -> "a line can have only one command";
                        });
            }
            if (found.isBlank()) {
                Optional.ofNullable(word).ifPresent(whole -> arguments.add(whole.toString()));
                word = null;
            } else {
                Matcher use = USE.matcher(found);
                word = requireNonNullElse(word, new StringBuilder())
                        .append(
                                part.group(1) != null
                                        ? unescape(part.group(1))
                                        : use.matches() ? requireNonNullElse(value(use), found) : found);
            }
        }
        Optional.ofNullable(word).ifPresent(whole -> arguments.add(whole.toString()));
        return arguments;
    }

    private @Nullable String value(MatchResult use) {
        if (use.group(3) != null) {
            return values.containsKey(use.group(3)) ? "TRUE" : "FALSE";
        }
        String value = values.get(requireNonNullElse(use.group(2), use.group(4)));
        if (value == null || use.group(1) == null) {
            return value;
        }
        return use.group(1).equals("'") ? Sql.literal(value) : Sql.identifier(value);
    }

    private static String unescape(String quoted) {
        return ESCAPE.matcher(quoted)
                .replaceAll(escape -> Matcher.quoteReplacement(
                        switch (escape.group()) {
                            case "''" -> "'";
                            case "\\n" -> "\n";
                            case "\\t" -> "\t";
                            default -> escape.group(1);
                        }));
    }
}
