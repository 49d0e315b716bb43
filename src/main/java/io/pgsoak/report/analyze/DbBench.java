package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.TableReader;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.List;
import java.util.Optional;

/** The file of RocksDB's {@code db_bench --report_file}. Despite its name, {@code interval_qps} is a count. */
final class DbBench {
    private static final String TIME = "secs elapsed";
    private static final String COUNT = "interval qps";

    private DbBench() {}

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return TableReader.find(head, "qps", TIME, COUNT)
                .map(table -> (lines, fileSeries) -> new RateRows(
                                lines,
                                new PeriodicReports(fileSeries, TimestampKind.END, ValueKind.COUNT),
                                new RateRows.Columns(
                                        table.column(TIME),
                                        table.column(COUNT),
                                        table.names().size()),
                                new TimeColumn(DecimalStyle.WHOLE, null, TimeColumn.DateOrder.DMY),
                                DecimalStyle.WHOLE)
                        .read(table, cells -> cells));
    }
}
