package io.pgsoak.exchange.format;

import com.google.common.base.CharMatcher;
import io.pgsoak.exchange.text.Decimal;
import io.pgsoak.exchange.text.Layout;
import io.pgsoak.exchange.text.TextTable;
import io.pgsoak.exchange.text.TimeColumn;
import io.pgsoak.exchange.track.Measure;
import io.pgsoak.exchange.track.Reports;
import io.pgsoak.exchange.track.Stamp;
import java.io.Reader;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The reports of a sysbench script that uses the {@code report_csv} hook. They have no header, and are known by their
 * ten columns: time, threads, tps, qps, then the reads, writes and others that add up to qps, latency, errors and reconnections.
 */
final class SysbenchCsv implements Format {
    private static final RateRows.Columns COLUMNS = new RateRows.Columns(
            0,
            2,
            10,
            new ServiceColumns(new ServiceColumns.Time(7, 1e-3), ServiceColumns.Time.NONE, 8, Measure.SECOND));
    private static final int QPS = 3;
    private static final int LINES_TRIED = 10;

    @Override
    public String name() {
        return "sysbench";
    }

    @Override
    public Optional<Reader> recognise(List<String> head) {
        return IntStream.range(0, head.size())
                .filter(line -> CharMatcher.anyOf(",;\t").countIn(head.get(line)) >= COLUMNS.width() - 1)
                .limit(LINES_TRIED)
                .boxed()
                .flatMap(line -> Layout.ALL.stream()
                        .filter(layout -> isRow(layout.cells(head.get(line))))
                        .map(layout -> new TextTable(layout, List.of(), line, head)))
                .findFirst()
                .map(table -> (lines, tracks) -> new RateRows(
                                lines,
                                new Reports(tracks, Stamp.REPORT, Measure.SECOND),
                                COLUMNS,
                                new TimeColumn(Decimal.WHOLE, null, TimeColumn.DateOrder.DMY),
                                Decimal.shownBy(table.sample().stream().flatMap(List::stream))
                                        .orElse(Decimal.UNSURE))
                        .read(table, cells -> cells));
    }

    private static boolean isRow(List<String> cells) {
        double[] row = cells.stream().mapToDouble(Decimal.WHOLE::parse).toArray();
        return row.length == COLUMNS.width()
                && Arrays.stream(row).allMatch(value -> value >= 0)
                && row[0] < TimeColumn.EARLIEST_EPOCH
                && row[1] % 1 == 0
                && row[1] > 0
                && row[QPS] >= row[COLUMNS.value()]
                && Math.abs(row[QPS] - row[QPS + 1] - row[QPS + 2] - row[QPS + 3]) < 0.05;
    }
}
