package io.pgsoak.sample.space;

import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Some pages of a table: all of a small one, else a random page from each of equal slices. Slices, unlike TABLESAMPLE,
 * give the same number of pages from the dense part of a table and from the bloated part every time.
 */
final class PageSample {
    private static final int SLICES = 1000;
    private static final int MAX_ROWS_A_PAGE = 291;

    private final String table;
    private final long tablePages;
    private final int major;

    /** Empty for the whole table. */
    private final List<Long> chosen;

    private PageSample(String table, long tablePages, int major, List<Long> chosen) {
        this.table = table;
        this.tablePages = tablePages;
        this.major = major;
        this.chosen = chosen;
    }

    static PageSample of(String quotedTable, long pages, int major) {
        return new PageSample(
                quotedTable,
                pages,
                major,
                pages <= SLICES
                        ? List.of()
                        : LongStream.range(0, SLICES)
                                .mapToObj(slice -> (long)
                                        ((slice + ThreadLocalRandom.current().nextDouble()) * (double) pages / SLICES))
                                .toList());
    }

    /** Every so many of these pages, for what needs fewer. */
    PageSample thinned(int step) {
        return new PageSample(
                table,
                tablePages,
                major,
                IntStream.range(0, chosen.size())
                        .filter(i -> i % step == 0)
                        .mapToObj(chosen::get)
                        .toList());
    }

    String table() {
        return table;
    }

    double size() {
        return chosen.isEmpty() ? (double) tablePages : chosen.size();
    }

    /** What a count in these pages is multiplied by, to stand for the table. */
    double scale() {
        return chosen.isEmpty() ? 1 : (double) tablePages / chosen.size();
    }

    CompactSize.Method method() {
        return chosen.isEmpty() ? CompactSize.Method.ALL_PAGES : CompactSize.Method.SAMPLED_PAGES;
    }

    /** A query for the given columns of the live rows in these pages. The table is called {@code pgsoak_row} in it. */
    String select(String columns) {
        String from = "SELECT " + columns + " FROM ONLY " + table + " pgsoak_row";
        if (chosen.isEmpty()) {
            return from + " OFFSET 0";
        }
        String inPage = major >= 14
                ? "pgsoak_row.ctid >= format('(%s,0)', pgsoak_page.number)::tid AND pgsoak_row.ctid < format('(%s,0)', pgsoak_page.number + 1)::tid"
                : "pgsoak_row.ctid = ANY (ARRAY(SELECT format('(%s,%s)', pgsoak_page.number, generate_series(1, "
                        + MAX_ROWS_A_PAGE + "))::tid))";
        String numbers = chosen.stream().map(String::valueOf).collect(Collectors.joining(","));
        return "SELECT found.* FROM unnest('{" + numbers + "}'::bigint[]) pgsoak_page (number), LATERAL (" + from
                + " WHERE " + inPage + " OFFSET 0) found";
    }
}
