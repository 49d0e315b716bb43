package io.pgsoak.sample.space;

import io.pgsoak.diagnosis.stats.CompactSizeEstimator;
import io.pgsoak.sample.QueryRow;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Finds what a table and its TOAST would take, from the sizes of the live rows in some of its pages. */
final class HeapMeasurement {
    private static final int TOAST_POINTER_BYTES = 18;

    private HeapMeasurement() {}

    static CompactSize measure(Function<String, List<QueryRow>> scan, QueryRow table, PageSample pages) {
        boolean toasted = table.whole("toast_pages") > 0
                && !table.texts("toastable_columns").isEmpty();
        // Values in TOAST are grouped by a size that is 3% exact, which keeps the groups few.
        String sql = toasted
                ? "SELECT grouping(size) = 1 AS external, coalesce(size, avg(moved)) AS bytes, count(*) AS rows FROM ("
                        + withToast(table, pages) + ") sized GROUP BY GROUPING SETS (size, round(ln(moved + 1) * 32))"
                : "SELECT false AS external, size AS bytes, count(*) AS rows FROM ("
                        + pages.select("(pg_column_size(" + asRebuilt(table) + ") + 7) / 8 * 8 AS size")
                        + ") sized GROUP BY size";
        List<CompactSizeEstimator.Lot> rows = new ArrayList<>();
        List<CompactSizeEstimator.Lot> values = new ArrayList<>();
        for (QueryRow lot : scan.apply(sql)) {
            if (lot.whole("bytes") > 0) {
                (lot.is("external") ? values : rows)
                        .add(new CompactSizeEstimator.Lot(
                                (double) lot.whole("bytes"), (double) lot.whole("rows") * pages.scale()));
            }
        }
        double livePages = CompactSizeEstimator.heapPages(rows, (double) table.whole("fillfactor") / 100)
                + (table.whole("toast") == 0 ? 0 : CompactSizeEstimator.toastPages(values));
        return new CompactSize(
                livePages * CompactSizeEstimator.PAGE_BYTES,
                rows.stream().mapToDouble(CompactSizeEstimator.Lot::count).sum(),
                pages.method());
    }

    /**
     * A rebuild turns the values of dropped columns into nulls, and writes out the defaults of columns that were added.
     */
    private static String asRebuilt(QueryRow table) {
        int dropped = (int) table.whole("dropped_columns");
        return dropped == 0 && !table.is("has_missing_values")
                ? "pgsoak_row.*"
                : "ROW(pgsoak_row.*" + ", NULL::integer".repeat(dropped) + ")";
    }

    /**
     * The size of a whole row would fetch its values from TOAST, far beyond the budget; the size of a column does not.
     * It does not say where the value is either, so that is worked out as the server does: the largest value is moved
     * out of a row that is too long and, if that is not enough, every value that has more than its share.
     */
    private static String withToast(QueryRow table, PageSample pages) {
        List<String> columns = table.texts("toastable_columns");
        List<String> sizes =
                IntStream.range(0, columns.size()).mapToObj(i -> "v" + i).toList();
        String measured =
                pages.select("pg_column_size(ROW(" + String.join(", ", table.texts("plain_columns")) + ")) AS plain, "
                        + IntStream.range(0, columns.size())
                                .mapToObj(i -> "coalesce(pg_column_size(" + columns.get(i) + "), 0)::bigint AS v" + i)
                                .collect(Collectors.joining(", ")));
        String total = "plain + " + String.join(" + ", sizes);
        String largest = "greatest(" + String.join(", ", sizes) + ")";
        int limit = CompactSizeEstimator.TOAST_THRESHOLD;
        String cut = "SELECT *, " + total + " AS total, CASE WHEN " + total + " > " + limit + " THEN CASE WHEN " + total
                + " - " + largest + " <= " + limit + " THEN " + largest + " ELSE "
                + Math.max(limit / columns.size(), 2 * TOAST_POINTER_BYTES) + " END END AS cutoff FROM (" + measured
                + ") measured OFFSET 0";
        Function<UnaryOperator<String>, String> ofMoved = each -> sizes.stream()
                .map(size -> "CASE WHEN " + size + " >= cutoff THEN " + each.apply(size) + " ELSE 0 END")
                .collect(Collectors.joining(" + ", "(", ")"));
        return "SELECT (total - " + ofMoved.apply(size -> size + " - " + TOAST_POINTER_BYTES)
                + " + 7) / 8 * 8 AS size, " + ofMoved.apply(size -> size) + "::float8 AS moved FROM (" + cut + ") cut";
    }
}
