package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PerSecondCounter;
import io.pgsoak.report.analyze.input.TableReader;
import java.util.List;
import java.util.Optional;

/**
 * The raw results of BenchBase and OLTP-Bench: a row for each transaction. As in their own samples, it counts in the
 * second in which it started, and seconds count from the first start.
 */
final class BenchBaseRaw implements TableReader.Rows {
    private static final String START = "start time microseconds";
    private static final String LATENCY = "latency microseconds";

    private final LineReader lines;
    private final PerSecondCounter counter;
    private final int width;
    private final int start;
    private final int latency;
    private double origin = Double.NaN;
    private boolean inSeconds;

    private BenchBaseRaw(TableReader table, LineReader lines, PerSecondCounter counter) {
        this.lines = lines;
        this.counter = counter;
        width = table.names().size();
        start = table.column(START);
        latency = table.column(LATENCY);
    }

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return TableReader.find(head, "start time", START, LATENCY)
                .map(table -> ResultFormat.counting(table, BenchBaseRaw::new));
    }

    @Override
    public void row(List<String> cells) {
        String cell = TableReader.cell(cells, start);
        // Where the locale has decimal commas, the fraction of the second becomes a cell of its own.
        boolean split = cells.size() == width + 1 && cells.get(start + 1).matches("\\d{6}");
        double number = split
                ? DecimalStyle.POINT.parse(cell + "." + cells.get(start + 1))
                : (inSeconds ? DecimalStyle.UNSURE : DecimalStyle.WHOLE).parse(cell);
        boolean cut = lines.mayBeCut() && cells.size() == start + 1 && cells.size() < width;
        boolean shifted = !split && cells.size() != width && !lines.mayBeCut();
        if (Double.isNaN(number) || shifted || cut) {
            if (cells.stream().filter(DecimalStyle::isNumber).count() > 1 || cut) {
                lines.damaged("this row does not have the header's columns, with a start time");
            }
            return;
        }
        if (Double.isNaN(origin)) {
            // Whatever the header says, most versions write seconds since the epoch.
            inSeconds = NumberRow.isEpoch(number);
            origin = inSeconds ? number : number / 1e6;
        }
        double seconds = inSeconds ? number : number / 1e6;
        counter.add(
                (long) origin + (long) Math.floor(seconds - origin + 1e-7),
                1,
                ServiceColumns.whole(cells, split && latency > start ? latency + 1 : latency) / 1e6,
                Double.NaN);
    }

    @Override
    public void header() {
        counter.endRun();
        origin = Double.NaN;
    }
}
