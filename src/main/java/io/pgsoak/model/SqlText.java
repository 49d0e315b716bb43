package io.pgsoak.model;

import com.google.common.base.Ascii;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What can be told from the text of a statement, without parsing it. */
public final class SqlText {
    private static final String NAME_PART = "[\\w$\\P{ASCII}]";
    private static final String NAME = "\"(?:[^\"]|\"\")++\"|" + NAME_PART + "++";
    private static final Pattern NAMES = Pattern.compile(NAME);
    private static final Pattern NAME_OR_NUMBER = Pattern.compile("\\.?\\d(?:[eE][+-]\\d|[\\w.])*+|" + NAME);
    private static final Pattern SET_CLAUSE = Pattern.compile("(?is)\\bSET\\b(.*?)(?:\\b(?:WHERE|RETURNING)\\b|$)");
    private static final Pattern ASSIGNED = Pattern.compile("(?:^|,)\\s*+(" + NAME + ")\\s*+=");
    private static final Pattern INSERT = Pattern.compile("(?i)insert into (?:(?:" + NAME + ")\\.)?(" + NAME + ")");
    private static final int MAX_QUOTED = 200;

    private SqlText() {}

    /** Without its strings, numbers and comments. Of a command such as ALTER ROLE only the first words are left. */
    public static String withoutLiterals(String sql) {
        return NAME_OR_NUMBER
                .matcher(Secrets.maskStatement(sql))
                .replaceAll(
                        token -> token.group().matches("\\.?\\d.*") ? "?" : Matcher.quoteReplacement(token.group()));
    }

    /** For a sentence. The backticks around it are how an anonymized report finds it. */
    public static String quote(String sql) {
        return "`" + Ascii.truncate(Format.oneLine(sql).replace('`', '\''), MAX_QUOTED, "...") + "`";
    }

    /** Its keywords and names, as the catalog would spell them. */
    public static Set<String> words(String sql) {
        return NAMES.matcher(sql).results().map(word -> unquoted(word.group())).collect(Collectors.toSet());
    }

    /** The columns that it sets, if it updates. */
    public static Set<String> updatedColumns(String sql) {
        return SET_CLAUSE
                .matcher(sql)
                .results()
                .flatMap(clause -> ASSIGNED.matcher(clause.group(1)).results())
                .map(column -> unquoted(column.group(1)))
                .collect(Collectors.toSet());
    }

    /** Whether it does nothing with a table, which is named with its schema, but add rows to it. */
    public static boolean onlyInsertsInto(String table, String sql) {
        Matcher insert = INSERT.matcher(sql);
        if (!insert.lookingAt()) {
            return false;
        }
        String target = unquoted(insert.group(1));
        return NAMES.matcher(table)
                        .results()
                        .skip(1)
                        .anyMatch(name -> unquoted(name.group()).equals(target))
                && Collections.disjoint(words(sql.substring(insert.end())), List.of(target, "conflict"));
    }

    private static String unquoted(String name) {
        return name.startsWith("\"")
                ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
                : Ascii.toLowerCase(name);
    }
}
