package io.pgsoak.capture.source;

import java.util.List;
import java.util.Map;

/**
 * What a column's values are like, without any of them.
 *
 * @param widths the stored bytes of each tenth of those that are not null, narrowest first; empty if that is not known
 * @param distinct how many values there are; a negative share of the rows if that grows with them; 0 if it is not known
 * @param topShare that of the commonest value
 * @param correlation between the values' order and the rows'; NaN if it is not known
 * @param elements the mean number in an array
 * @param labelShares among those that are not null, of the values that the schema names
 */
public record ColumnProfile(
        double nullShare,
        List<Integer> widths,
        double distinct,
        double topShare,
        double correlation,
        double elements,
        Map<String, Double> labelShares) {
    public static final ColumnProfile UNKNOWN = new ColumnProfile(0, List.of(), 0, 0, Double.NaN, 0, Map.of());

    public static final ColumnProfile EMPTY = new ColumnProfile(1, List.of(), 0, 0, Double.NaN, 0, Map.of());

    public double width() {
        return widths.stream().mapToInt(Integer::intValue).average().orElse(0);
    }

    public ColumnProfile withWidths(List<Integer> other) {
        return new ColumnProfile(nullShare, other, distinct, topShare, correlation, elements, labelShares);
    }
}
