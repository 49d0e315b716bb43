package io.pgsoak.exchange.format;

import io.pgsoak.exchange.text.Decimal;
import io.pgsoak.exchange.text.TextTable;
import io.pgsoak.exchange.text.TimeColumn;
import io.pgsoak.exchange.track.Measure;
import io.pgsoak.exchange.track.Reports;
import io.pgsoak.exchange.track.Stamp;
import java.io.Reader;
import java.util.List;
import java.util.Optional;

/** The file of RocksDB's {@code db_bench --report_file}. Despite its name, {@code interval_qps} is a count. */
final class DbBench implements Format {
    private static final String TIME = "secs elapsed";
    private static final String COUNT = "interval qps";

    @Override
    public String name() {
        return "db_bench";
    }

    @Override
    public Optional<Reader> recognise(List<String> head) {
        return TextTable.find(head, "qps", TIME, COUNT)
                .map(table -> (lines, tracks) -> new RateRows(
                                lines,
                                new Reports(tracks, Stamp.END, Measure.COUNT),
                                new RateRows.Columns(
                                        table.column(TIME),
                                        table.column(COUNT),
                                        table.names().size()),
                                new TimeColumn(Decimal.WHOLE, null, TimeColumn.DateOrder.DMY),
                                Decimal.WHOLE)
                        .read(table, cells -> cells));
    }
}
