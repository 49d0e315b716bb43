package io.pgsoak.capture.data;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import io.pgsoak.capture.source.SourceTable;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the schema says of a column's values, as far as the common forms of checks, index predicates and defaults tell.
 *
 * @param labels the values that it names
 * @param closed whether there can be no others
 * @param pattern a regular expression that they match; empty if there is none
 * @param rank 1 if a check holds it below another column, and 2 if above
 */
public record ColumnRules(
        List<String> labels,
        boolean closed,
        double min,
        double max,
        int minLength,
        int maxLength,
        String pattern,
        int rank) {
    private static final String CAST = "(?:\\)?::[\\w\" .]++(?:\\(\\d+\\))?(?:\\[])?)*+";
    private static final String TEXT = "'((?:''|[^'])*+)'";
    private static final String NUMBER = "\\(*+'?(-?\\d[\\d.]*+)(?![-:\\d])'?" + CAST;
    private static final Pattern ITEM = Pattern.compile(TEXT + CAST + "|(?<![\\w(])\\(*(\\d[\\d.]*+)");

    public static ColumnRules of(SourceTable table, SourceTable.Column column) {
        String checks = Stream.concat(
                        table.checks().stream().map(SourceTable.Constraint::definition),
                        column.checks().stream()
                                .map(check -> check.definition()
                                        .replaceAll("\\bVALUE\\b", Matcher.quoteReplacement(column.quoted()))))
                .filter(check -> check.contains(column.quoted()))
                .map(check -> check.replaceAll("OPERATOR\\(\\w+\\.([^)]+)\\)", "$1"))
                .collect(Collectors.joining("\n"));
        String self = self(column);
        Set<String> listed = new LinkedHashSet<>(
                column.isArray() ? List.of() : column.base().equals("bool") ? List.of("t", "f") : column.labels());
        if (checks.isEmpty() && !column.isText()) {
            return new ColumnRules(
                    List.copyOf(listed),
                    !listed.isEmpty(),
                    Double.NEGATIVE_INFINITY,
                    Double.POSITIVE_INFINITY,
                    0,
                    Integer.MAX_VALUE,
                    "",
                    0);
        }
        String list = self + " = ANY \\(+ARRAY\\[((?:" + TEXT + "|[^]'])*+)]";
        String equal = self + " = " + TEXT;
        if (listed.isEmpty() && !column.isArray()) {
            first(list, checks).ifPresent(found -> listed.addAll(items(found.group(1))));
            if (listed.isEmpty()
                    && first("(?m)^CHECK (?:[(]*+" + equal + CAST + "[)]*+(?: OR )?)++$", checks)
                            .isPresent()) {
                all(equal, checks).forEach(found -> listed.add(unquote(found.group(1))));
            }
        }
        boolean closed = !listed.isEmpty();
        if (!closed && column.isText()) {
            String predicates = table.indexes().stream()
                    .filter(SourceTable.Index::partial)
                    .map(SourceTable.Index::definition)
                    .collect(Collectors.joining("\n"));
            first("^" + TEXT + "::", column.defaultValue()).ifPresent(found -> listed.add(unquote(found.group(1))));
            all(self + " (?:=|<>) " + TEXT, predicates).forEach(found -> listed.add(unquote(found.group(1))));
            all(list, predicates).forEach(found -> listed.addAll(items(found.group(1))));
        }
        double[] value = bounds("(?<!length\\()" + self, checks, column.isWhole(), false);
        double[] length =
                bounds("(?:length|cardinality)\\((?:\\w+\\()?(?:BOTH FROM )?\\(*" + self + "\\)+", checks, true, true);
        String other = "\\(*[a-z_\"][\\w\"]*+(?![(\\w])" + CAST;
        boolean above = first(self + " >=? " + other + "|" + other + " <=? \\(*" + self, checks)
                .isPresent();
        boolean below = first(self + " <=? " + other + "|" + other + " >=? \\(*" + self, checks)
                .isPresent();
        return new ColumnRules(
                List.copyOf(listed),
                closed,
                value[0],
                value[1],
                (int) Math.max(first(self + "\\)? <> ''", checks).isPresent() ? 1 : 0, length[0]),
                (int) length[1],
                first(self + " (~~?)\\*? " + TEXT, checks)
                        .map(found -> found.group(1).equals("~")
                                ? unquote(found.group(2))
                                : TextPattern.ofLike(unquote(found.group(2))))
                        .orElse(checks.contains("'@'") ? "^.+@.+$" : ""),
                above ? 2 : below ? 1 : 0);
    }

    /** The value that a partial index is for, which is then the one that queries ask for. */
    public static Optional<String> indexedLabel(List<SourceTable.Index> indexes, SourceTable.Column column) {
        String predicates = indexes.stream()
                .filter(SourceTable.Index::partial)
                .map(index -> index.definition().replaceFirst("(?s).*? WHERE ", ""))
                .collect(Collectors.joining("\n"));
        return column.base().equals("bool")
                ? first("(NOT )?" + self(column) + "( = false| IS FALSE)?", predicates)
                        .map(found -> found.group(1) == null && found.group(2) == null ? "t" : "f")
                : first(self(column) + " = (?:ANY \\(+ARRAY\\[\\(?)?(?:" + TEXT + "|(\\d+))", predicates)
                        .map(found -> found.group(1) == null ? found.group(2) : unquote(found.group(1)));
    }

    private static String self(SourceTable.Column column) {
        return "(?<![\\w\"'])" + Pattern.quote(column.quoted()) + "(?![\\w\"])" + CAST;
    }

    /** Takes whether an equality counts. That of a value is mostly one side of an OR, but that of a length is not. */
    private static double[] bounds(String subject, String checks, boolean whole, boolean equalityCounts) {
        double[] bounds = {Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY};
        for (MatchResult found : all(subject + " ([<>]?=?) " + NUMBER, checks)) {
            double bound = requireNonNullElse(Doubles.tryParse(found.group(2)), 0.0);
            String operator = found.group(1);
            boolean exact = equalityCounts && operator.equals("=");
            if (operator.startsWith(">") || exact) {
                bounds[0] = Math.max(bounds[0], bound + (whole && operator.equals(">") ? 1 : 0));
            }
            if (operator.startsWith("<") || exact) {
                bounds[1] = Math.min(bounds[1], bound - (whole && operator.equals("<") ? 1 : 0));
            }
        }
        return bounds;
    }

    private static List<String> items(String list) {
        return ITEM.matcher(list)
                .results()
                .map(item -> item.group(1) == null ? item.group(2) : unquote(item.group(1)))
                .toList();
    }

    private static String unquote(String text) {
        return text.replace("''", "'");
    }

    private static Optional<MatchResult> first(String regex, String text) {
        return all(regex, text).stream().findFirst();
    }

    private static List<MatchResult> all(String regex, String text) {
        return text.isEmpty()
                ? List.of()
                : Pattern.compile(regex).matcher(text).results().toList();
    }
}
