package io.pgsoak.report.analyze.input;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.apache.commons.text.matcher.StringMatcherFactory;

/**
 * How lines divide into cells.
 *
 * @param separator a space stands for any run of blanks
 * @param prefixWords how many words a logger has put before each line
 */
public record CellLayout(char separator, int prefixWords) {
    private static final int MAX_PREFIX_WORDS = 8;
    private static final Pattern PREFIX_END = Pattern.compile("^ *+[|>] ?");
    private static final Pattern LOGGED_MILLIS = Pattern.compile(",\\d{3}]? [^,]*+,");
    private static final Splitter BLANKS = Splitter.on(CharMatcher.anyOf(" \t")).omitEmptyStrings();

    /** Every layout, the least likely to fit by chance first. */
    public static final List<CellLayout> ALL = Stream.of('\t', ';', ',', '|', ' ')
            .flatMap(separator ->
                    IntStream.rangeClosed(0, MAX_PREFIX_WORDS).mapToObj(words -> new CellLayout(separator, words)))
            .toList();

    /** The cells, trimmed and unquoted, without the empty ones at the end. */
    public List<String> cells(String line) {
        String text = withoutMarks(line.substring(prefixLength(line)));
        List<String> cells = new ArrayList<>();
        if (text.indexOf('"') >= 0) {
            new StringTokenizer(text, separator, '"')
                    .setTrimmerMatcher(
                            separator == ' '
                                    ? StringMatcherFactory.INSTANCE.noneMatcher()
                                    : StringMatcherFactory.INSTANCE.spaceMatcher())
                    .setIgnoreEmptyTokens(separator == ' ')
                    .getTokenList()
                    .forEach(cell -> cells.add(cell.strip()));
        } else if (separator == ' ') {
            BLANKS.split(text).forEach(cells::add);
        } else {
            for (int from = 0; from < text.length(); ) {
                int found = text.indexOf(separator, from);
                int to = found < 0 ? text.length() : found;
                cells.add(text.substring(from, to).strip());
                from = to + 1;
            }
        }
        while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
            cells.remove(cells.size() - 1);
        }
        return cells;
    }

    /** Takes away what a logger puts between its prefix and the line, and the comma in its time, which is no separator. */
    private String withoutMarks(String text) {
        if (separator != '|' && (text.startsWith("|") || text.startsWith(" ") || text.startsWith(">"))) {
            return PREFIX_END.matcher(text).replaceFirst("");
        }
        int comma = separator == ',' ? text.indexOf(',') : -1;
        if (comma >= 3
                && text.charAt(comma - 3) == ':'
                && LOGGED_MILLIS.matcher(text).region(comma, text.length()).lookingAt()) {
            return text.substring(0, comma) + '.' + text.substring(comma + 1);
        }
        return text;
    }

    private int prefixLength(String line) {
        int at = 0;
        for (int word = 0; word < prefixWords; word++) {
            while (at < line.length() && line.charAt(at) <= ' ') {
                at++;
            }
            while (at < line.length() && line.charAt(at) > ' ') {
                at++;
            }
        }
        return prefixWords == 0 ? 0 : Math.min(line.length(), at + 1);
    }
}
