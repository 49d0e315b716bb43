package io.pgsoak.report.analyze.input;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number that some lines of a report have between certain words, as in {@code lag 3.1 ms}. For one thread. */
public final class NumberField {
    private final String keyword;
    private final Matcher matcher;

    /**
     * @param keyword text that every such line has, which is quicker to look for
     * @param before a regular expression, like {@code after}
     */
    public NumberField(String keyword, String before, String after) {
        this.keyword = keyword;
        matcher = Pattern.compile(before + "(\\d{1,15}+(?:[.,]\\d{1,9}+)?)" + after)
                .matcher("");
    }

    /** NaN if the line has none after that place. */
    public double in(String line, int from) {
        return line.indexOf(keyword, from) >= 0 && matcher.reset(line).find(from)
                ? DecimalStyle.POINT.parse(matcher.group(1).replace(',', '.'))
                : Double.NaN;
    }
}
