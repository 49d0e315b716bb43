package io.pgsoak.report.analyze;

import com.google.common.base.CharMatcher;
import io.pgsoak.report.analyze.input.CellLayout;
import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.TableReader;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The reports of a sysbench script that uses the {@code report_csv} hook. They have no header, and are known by their
 * ten columns: time, threads, tps, qps, then the reads, writes and others that add up to qps, latency, errors and reconnections.
 */
final class SysbenchCsv {
    private static final RateRows.Columns COLUMNS = new RateRows.Columns(
            0,
            2,
            10,
            new ServiceColumns(new ServiceColumns.Time(7, 1e-3), ServiceColumns.Time.NONE, 8, ValueKind.SECOND));
    private static final int QPS = 3;
    private static final int LINES_TRIED = 10;

    private SysbenchCsv() {}

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return IntStream.range(0, head.size())
                .filter(line -> CharMatcher.anyOf(",;\t").countIn(head.get(line)) >= COLUMNS.width() - 1)
                .limit(LINES_TRIED)
                .boxed()
                .flatMap(line -> CellLayout.ALL.stream()
                        .filter(layout -> isRow(layout.cells(head.get(line))))
                        .map(layout -> new TableReader(layout, List.of(), line, head)))
                .findFirst()
                .map(table -> (lines, fileSeries) -> new RateRows(
                                lines,
                                new PeriodicReports(fileSeries, TimestampKind.REPORT, ValueKind.SECOND),
                                COLUMNS,
                                new TimeColumn(DecimalStyle.WHOLE, null, TimeColumn.DateOrder.DMY),
                                DecimalStyle.shownBy(table.sample().stream().flatMap(List::stream))
                                        .orElse(DecimalStyle.UNSURE))
                        .read(table, cells -> cells));
    }

    private static boolean isRow(List<String> cells) {
        double[] row = cells.stream().mapToDouble(DecimalStyle.WHOLE::parse).toArray();
        return row.length == COLUMNS.width()
                && Arrays.stream(row).allMatch(value -> value >= 0)
                && row[0] < TimeColumn.EARLIEST_EPOCH
                && row[1] % 1 == 0
                && row[1] > 0
                && row[QPS] >= row[COLUMNS.value()]
                && Math.abs(row[QPS] - row[QPS + 1] - row[QPS + 2] - row[QPS + 3]) < 0.05;
    }
}
