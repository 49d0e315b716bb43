package io.pgsoak.report.analyze;

import com.google.common.math.LongMath;
import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PerSecondCounter;
import io.pgsoak.report.analyze.input.TableReader;
import java.util.List;
import java.util.Optional;

/**
 * BenchmarkSQL 6's {@code result.csv}: counts by type, stamped with the end of their interval. Each of its threads
 * writes rows of its own, and only when a transaction ends, so an interval without rows had no transactions.
 */
final class BenchmarkSql6 implements TableReader.Rows {
    private final LineReader lines;
    private final PerSecondCounter counter;
    private final int width;
    private final int type;
    private final int second;
    private final int count;
    private final int latency;
    private final int delay;
    private long first = -1;
    private long latest;
    private long step;

    private BenchmarkSql6(TableReader table, LineReader lines, PerSecondCounter counter) {
        this.lines = lines;
        this.counter = counter;
        width = table.names().size();
        type = table.column("ttype");
        second = table.column("second");
        count = table.column("numtrans");
        latency = table.column("sumlatencyms");
        delay = table.column("sumdelayms");
    }

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return TableReader.find(head, "numtrans", "ttype", "second", "numtrans")
                .map(table -> ResultFormat.counting(table, BenchmarkSql6::new));
    }

    @Override
    public void row(List<String> cells) {
        double time = DecimalStyle.WHOLE.parse(TableReader.cell(cells, second));
        double transactions = DecimalStyle.WHOLE.parse(TableReader.cell(cells, count));
        boolean cut = lines.mayBeCut() && cells.size() == count + 1 && cells.size() < width;
        if (!(time >= 0 && time < Integer.MAX_VALUE && transactions >= 0)
                || TableReader.cell(cells, type).isEmpty()
                || cells.size() > width
                || cut) {
            if (cells.stream().filter(DecimalStyle::isNumber).count() > 1 || lines.mayBeCut()) {
                lines.damaged("this row has no type, second and count where the header has them");
            }
            return;
        }
        long at = (long) time;
        if (at <= first && latest >= first + 3 * step) {
            header();
        }
        first = first < 0 ? at : first;
        latest = Math.max(latest, at);
        step = LongMath.gcd(step, at);
        if (TableReader.cell(cells, type).equalsIgnoreCase(BenchmarkSql5.BACKGROUND)) {
            counter.add(at, 0, Double.NaN, Double.NaN);
        } else {
            counter.add(
                    at,
                    (int) transactions,
                    ServiceColumns.whole(cells, latency) / 1000,
                    ServiceColumns.whole(cells, delay) / 1000);
        }
    }

    @Override
    public void header() {
        int seconds = (int) Math.max(1, step);
        counter.endRun(seconds, seconds);
        first = -1;
        latest = 0;
        step = 0;
    }
}
