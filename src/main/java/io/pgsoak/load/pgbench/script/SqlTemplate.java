package io.pgsoak.load.pgbench.script;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL with variables in it. */
public final class SqlTemplate {
    private static final Pattern VARIABLE = Pattern.compile("(?<!:):(" + Variables.NAME + ")");
    private static final Pattern MODIFIES = Pattern.compile("(?i)\\s*(insert|update|delete|merge)\\b");
    private static final Pattern ROLLS_BACK = Pattern.compile("(?i)\\b(rollback|abort|prepare\\s+transaction)\\b");

    private static final Pattern RESETS_PATH =
            Pattern.compile("(?i)(^|;|\\*/)\\s*(discard\\s+all|reset\\s+(all|search_path))\\b");

    /** Texts and names by turns, with a text at either end. */
    private final List<String> pieces;

    private final List<String> parameters = new ArrayList<>();
    private final List<String> quotedNames = new ArrayList<>();
    private final String parameterized;
    private final boolean modifiesRows;
    private final boolean mayRollBack;
    private final boolean resetsSearchPath;

    SqlTemplate(String sql) {
        pieces = pieces(sql);
        parameterized = mark(sql);
        modifiesRows = MODIFIES.matcher(sql).lookingAt();
        mayRollBack = ROLLS_BACK.matcher(sql).find();
        resetsSearchPath = RESETS_PATH.matcher(sql).find();
    }

    /** Whether the rows that its first statement counts or returns are rows that it wrote. */
    public boolean modifiesRows() {
        return modifiesRows;
    }

    /** Whether it may end a transaction, or a part of one, without a commit. */
    public boolean mayRollBack() {
        return mayRollBack;
    }

    public boolean resetsSearchPath() {
        return resetsSearchPath;
    }

    /** With the values written into it, also within quotes. What is no variable stays as it is. */
    public String filled(Variables scope) {
        return fill(pieces, scope);
    }

    /** Whether it has a variable within quotes, where no parameter can stand. */
    public boolean hasQuotedVariable(Variables scope) {
        for (int i = 0; i < quotedNames.size(); i++) {
            if (scope.text(quotedNames.get(i)) != null) {
                return true;
            }
        }
        return false;
    }

    /** In JDBC's form, with a question mark for each parameter. */
    public String parameterized() {
        return parameterized;
    }

    /** Adds the values of the parameters to a list. One that is not defined is null. */
    public void addParameters(Variables scope, List<@Nullable String> values) {
        for (int i = 0; i < parameters.size(); i++) {
            values.add(scope.text(parameters.get(i)));
        }
    }

    private static List<String> pieces(String sql) {
        List<String> pieces = new ArrayList<>();
        Matcher variable = VARIABLE.matcher(sql);
        int at = 0;
        for (; variable.find(); at = variable.end()) {
            pieces.add(sql.substring(at, variable.start()));
            pieces.add(variable.group(1));
        }
        pieces.add(sql.substring(at));
        return pieces;
    }

    private static String fill(List<String> pieces, Variables scope) {
        StringBuilder sql = new StringBuilder(pieces.get(0));
        for (int i = 1; i < pieces.size(); i += 2) {
            String value = scope.text(pieces.get(i));
            sql.append(value == null ? ":" + pieces.get(i) : value).append(pieces.get(i + 1));
        }
        return sql.toString();
    }

    /** Notes the parameters on its way. */
    private String mark(String sql) {
        StringBuilder marked = new StringBuilder();
        Matcher variable = VARIABLE.matcher(sql).useTransparentBounds(true);
        for (int at = 0; at < sql.length(); ) {
            int end = ScriptLexer.endOfQuoted(sql, at);
            if (end > at) {
                marked.append(sql, at, end);
                if (!sql.startsWith("--", at) && !sql.startsWith("/*", at)) {
                    variable.region(at, end).results().forEach(found -> quotedNames.add(found.group(1)));
                }
            } else if (sql.charAt(at) == ':'
                    && variable.region(at, sql.length()).lookingAt()) {
                parameters.add(variable.group(1));
                // After an operator that ends in a question mark, it would be read as part of that.
                marked.append(at > 0 && sql.charAt(at - 1) == '?' ? " ?" : "?");
                end = variable.end();
            } else {
                marked.append(sql.charAt(at) == '?' ? "??" : sql.substring(at, at + 1));
                end = at + 1;
            }
            at = end;
        }
        return marked.toString();
    }
}
