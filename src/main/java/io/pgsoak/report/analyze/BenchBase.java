package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.TableReader;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The results and samples of BenchBase and OLTP-Bench: a row for each window, stamped with its start. */
record BenchBase(FormatHints hints) {
    private static final String TIME = "time sec(onds)?";
    private static final String THROUGHPUT = "throughput req(uests)?/sec(ond)?";
    private static final Pattern FRACTION = Pattern.compile("\\d{3}");

    Optional<ResultFormat.Reader> recognise(List<String> head) {
        return TableReader.find(head, "throughput", TIME, THROUGHPUT)
                .map(table -> (lines, fileSeries) -> read(table, lines, fileSeries));
    }

    private void read(TableReader table, LineReader lines, FileSeries fileSeries) {
        int column = table.column(THROUGHPUT);
        List<List<String>> sample = table.sample();
        // It writes three decimals, so a comma before three digits is not in doubt here.
        DecimalStyle decimal = Optional.ofNullable(hints.decimal())
                .or(() -> DecimalStyle.shownBy(sample.stream().map(cells -> TableReader.cell(cells, column))))
                .orElse(
                        sample.stream()
                                        .anyMatch(cells ->
                                                TableReader.cell(cells, column).matches("\\d+,\\d{3}"))
                                ? DecimalStyle.COMMA
                                : DecimalStyle.POINT);
        RateRows rows = new RateRows(
                lines,
                new PeriodicReports(fileSeries, TimestampKind.START, ValueKind.SECOND),
                new RateRows.Columns(
                        table.column(TIME),
                        column,
                        table.names().size(),
                        ServiceColumns.of(table, decimal, lines::note)),
                new TimeColumn(DecimalStyle.WHOLE, null, TimeColumn.DateOrder.DMY),
                decimal);
        rows.read(table, cells -> rejoin(cells, column, table.names().size()));
    }

    /** In a locale with decimal commas each fraction becomes a cell. Throughput is the first column to have one. */
    private static List<String> rejoin(List<String> cells, int column, int width) {
        if (cells.size() <= width || !FRACTION.matcher(cells.get(column + 1)).matches()) {
            return cells;
        }
        // After it, either every column has one or none has. Otherwise the cells cannot be told apart.
        int fractions = cells.size() == 2 * width - column ? width - column : 1;
        List<String> joined = new ArrayList<>(cells.subList(0, column));
        for (int at = column; at < column + 2 * fractions; at += 2) {
            joined.add(cells.get(at) + "." + cells.get(at + 1));
        }
        joined.addAll(
                cells.size() == width + fractions
                        ? cells.subList(column + 2 * fractions, cells.size())
                        : Collections.nCopies(width - joined.size(), ""));
        return joined;
    }
}
