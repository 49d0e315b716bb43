package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PerSecondCounter;
import io.pgsoak.report.analyze.input.TableReader;
import java.util.List;
import java.util.Optional;

/** BenchmarkSQL 5's {@code result.csv}: a row for each transaction, with the milliseconds elapsed at its end. */
final class BenchmarkSql5 implements TableReader.Rows {
    /** The deferred half of a Delivery, which is no transaction of its own. */
    static final String BACKGROUND = "DELIVERY_BG";
    /** Terminals write their rows a little out of order. */
    private static final double MAX_REORDER_MILLIS = 2000;

    private final LineReader lines;
    private final PerSecondCounter counter;
    private final int width;
    private final int run;
    private final int elapsed;
    private final int type;
    private final int error;
    private final int latency;
    private double currentRun = Double.NaN;
    private double latest;

    private BenchmarkSql5(TableReader table, LineReader lines, PerSecondCounter counter) {
        this.lines = lines;
        this.counter = counter;
        width = table.names().size();
        run = table.column("run");
        elapsed = table.column("elapsed");
        type = table.column("ttype");
        error = table.column("error");
        latency = table.column("latency");
    }

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return TableReader.find(head, "ttype", "elapsed", "ttype")
                .map(table -> ResultFormat.counting(table, BenchmarkSql5::new));
    }

    @Override
    public void row(List<String> cells) {
        double millis = DecimalStyle.WHOLE.parse(TableReader.cell(cells, elapsed));
        String kind = TableReader.cell(cells, type);
        if (!(millis >= 0)
                || kind.isEmpty()
                || cells.size() > width
                || (lines.mayBeCut() && cells.size() <= type + 1 && cells.size() < width)) {
            if (cells.stream().filter(DecimalStyle::isNumber).count() > 1) {
                lines.damaged("this row has no elapsed time and type where the header has them");
            }
            return;
        }
        double id = run < 0 ? 0 : DecimalStyle.WHOLE.parse(TableReader.cell(cells, run));
        boolean startsAgain =
                millis < latest / 2 && millis < MAX_REORDER_MILLIS * 5 && latest - millis > MAX_REORDER_MILLIS;
        if (Math.abs(id - currentRun) > 0 || startsAgain) {
            header();
        }
        currentRun = Double.isNaN(id) ? currentRun : id;
        if (!kind.equalsIgnoreCase(BACKGROUND)) {
            latest = Math.max(latest, millis);
            boolean failed = error >= 0 && DecimalStyle.WHOLE.parse(TableReader.cell(cells, error)) > 0;
            long second = (long) (millis / 1000);
            if (error >= 0) {
                counter.fail(second, failed ? 1 : 0);
            }
            if (!failed) {
                counter.add(second, 1, ServiceColumns.whole(cells, latency) / 1000, Double.NaN);
            }
        }
    }

    @Override
    public void header() {
        counter.endRun();
        latest = 0;
    }
}
