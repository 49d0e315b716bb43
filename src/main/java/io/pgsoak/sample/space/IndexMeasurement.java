package io.pgsoak.sample.space;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.stats.CompactSizeEstimator;
import io.pgsoak.sample.QueryRow;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Finds what a B-tree would take, from its table's live rows. The index itself cannot say: it does not know which of
 * its entries are dead.
 */
final class IndexMeasurement {
    /** The width of keys is known after far fewer pages than the number of rows. */
    private static final int THINNING = 10;

    /** So many keys are looked up to see how many rows share them, and each is followed this far. */
    private static final int LOOK_UPS = 200;

    private static final int MAX_DUPLICATES = 40;
    private static final int PAGES_A_DESCENT = 2;

    private final QueryRow index;
    private final CompactSize heap;
    private final PageSample pages;
    private final List<String> keys;
    private final String predicate;
    private double pagesRead;

    IndexMeasurement(QueryRow index, PageSample tablePages, CompactSize heap) {
        this.index = index;
        this.heap = heap;
        keys = index.texts("keys").stream().map(key -> "(" + key + ")").toList();
        predicate = index.text("predicate");
        // A partial index may hold few rows, all in one place. And where the table is mostly empty, every page counts.
        boolean plenty = predicate.isEmpty() && heap.rows() / tablePages.scale() > 5000;
        pages = plenty ? tablePages.thinned(THINNING) : tablePages;
    }

    /** The table's pages are in memory by now, so only the look-ups are charged. */
    double pagesRead() {
        return pagesRead;
    }

    CompactSize measure(Function<String, List<QueryRow>> scan) {
        QueryRow all = scan.apply("SELECT count(*) AS rows, avg(size) AS bytes FROM (" + entries() + ") entries")
                .get(0);
        double rows = predicate.isEmpty() ? heap.rows() : (double) all.whole("rows") * pages.scale();
        double leafBytes = CompactSizeEstimator.leafBytes(requireNonNullElse(all.number("bytes"), 16.0), 1);
        if (index.is("deduplicates") && index.is("searchable") && all.whole("rows") > 0) {
            leafBytes *= shareLeftByDeduplication(scan);
        }
        return new CompactSize(
                CompactSizeEstimator.btreePages(rows, leafBytes, (double) index.whole("fillfactor") / 100)
                        * CompactSizeEstimator.PAGE_BYTES,
                heap.rows(),
                heap.method());
    }

    /** A sample of rows cannot show how often a key repeats in the whole table, so some of its keys are looked up. */
    private double shareLeftByDeduplication(Function<String, List<QueryRow>> scan) {
        String sameKey = IntStream.range(0, keys.size())
                .mapToObj(i -> keys.get(i) + " = pgsoak_key.k" + i)
                .collect(Collectors.joining(" AND "));
        String allNull = IntStream.range(0, keys.size())
                .mapToObj(i -> "k" + i + " IS NULL")
                .collect(Collectors.joining(" AND "));
        String lookUp = "SELECT count(*) FROM (SELECT FROM ONLY " + pages.table() + " WHERE " + sameKey
                + (predicate.isEmpty() ? "" : " AND " + predicate) + " LIMIT " + MAX_DUPLICATES + ") same";
        double before = 0;
        double after = 0;
        for (QueryRow key : scan.apply(
                "SELECT set_config('enable_seqscan', 'off', true), set_config('enable_bitmapscan', 'off', true);"
                        + " SELECT size, " + allNull + " AS missing, (" + lookUp + ") AS duplicates"
                        + " FROM (SELECT * FROM (" + entries() + ") entries ORDER BY random() LIMIT " + LOOK_UPS
                        + ") pgsoak_key")) {
            double duplicates = (double) key.whole("duplicates");
            pagesRead += PAGES_A_DESCENT + duplicates;
            before += CompactSizeEstimator.leafBytes((double) key.whole("size"), 1);
            after += CompactSizeEstimator.leafBytes(
                    (double) key.whole("size"),
                    key.is("missing") || duplicates == MAX_DUPLICATES ? Double.MAX_VALUE : duplicates);
        }
        return before == 0 ? 1 : after / before;
    }

    /** The keys of the sampled rows that are in the index, and the size of each one's entry. */
    private String entries() {
        // An expression may fail on the rows that the predicate leaves out.
        UnaryOperator<String> guarded =
                key -> predicate.isEmpty() ? key : "CASE WHEN " + predicate + " THEN " + key + " END";
        String columns = IntStream.range(0, keys.size())
                .mapToObj(i -> guarded.apply(keys.get(i)) + " AS k" + i)
                .collect(Collectors.joining(", "));
        String names = IntStream.range(0, keys.size()).mapToObj(i -> "k" + i).collect(Collectors.joining(", "));
        // A row's header is 24 bytes. An entry's is 8, or 16 if it has a null.
        return "SELECT *, (pg_column_size(ROW(" + names + ")) - 24 + CASE WHEN num_nulls(" + names
                + ") = 0 THEN 8 ELSE 16 END + 7) / 8 * 8 AS size" + " FROM ("
                + pages.select(columns + ", " + (predicate.isEmpty() ? "true" : predicate) + " AS indexed")
                + ") keyed WHERE indexed";
    }
}
