package io.pgsoak.exchange.format;

import io.pgsoak.exchange.text.Decimal;
import io.pgsoak.exchange.text.Lines;
import io.pgsoak.exchange.text.TextTable;
import io.pgsoak.exchange.text.TimeColumn;
import io.pgsoak.exchange.track.Measure;
import io.pgsoak.exchange.track.Reports;
import io.pgsoak.exchange.track.Stamp;
import io.pgsoak.exchange.track.Tracks;
import java.io.Reader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The results and samples of BenchBase and OLTP-Bench: a row for each window, stamped with its start. */
final class BenchBase implements Format {
    private static final String TIME = "time sec(onds)?";
    private static final String THROUGHPUT = "throughput req(uests)?/sec(ond)?";
    private static final Pattern FRACTION = Pattern.compile("\\d{3}");

    private final Hints hints;

    BenchBase(Hints hints) {
        this.hints = hints;
    }

    @Override
    public String name() {
        return "benchbase";
    }

    @Override
    public PartialEnds partialEnds() {
        return PartialEnds.EITHER;
    }

    @Override
    public Optional<Reader> recognise(List<String> head) {
        return TextTable.find(head, "throughput", TIME, THROUGHPUT)
                .map(table -> (lines, tracks) -> read(table, lines, tracks));
    }

    private void read(TextTable table, Lines lines, Tracks tracks) {
        int column = table.column(THROUGHPUT);
        List<List<String>> sample = table.sample();
        // It writes three decimals, so a comma before three digits is not in doubt here.
        Decimal decimal = Optional.ofNullable(hints.decimal())
                .or(() -> Decimal.shownBy(sample.stream().map(cells -> TextTable.cell(cells, column))))
                .orElse(
                        sample.stream()
                                        .anyMatch(cells ->
                                                TextTable.cell(cells, column).matches("\\d+,\\d{3}"))
                                ? Decimal.COMMA
                                : Decimal.POINT);
        RateRows rows = new RateRows(
                lines,
                new Reports(tracks, Stamp.START, Measure.SECOND),
                new RateRows.Columns(
                        table.column(TIME),
                        column,
                        table.names().size(),
                        ServiceColumns.of(table, decimal, lines::note)),
                new TimeColumn(Decimal.WHOLE, null, TimeColumn.DateOrder.DMY),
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
