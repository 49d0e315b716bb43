package io.pgsoak.exchange.format;

import io.pgsoak.exchange.text.Decimal;
import io.pgsoak.exchange.text.Lines;
import io.pgsoak.exchange.text.TextTable;
import io.pgsoak.exchange.track.Tally;
import java.io.Reader;
import java.util.List;
import java.util.Optional;

/** BenchmarkSQL 5's {@code result.csv}: a row for each transaction, with the milliseconds elapsed at its end. */
final class BenchmarkSql5 implements Format {
    /** The deferred half of a Delivery, which is no transaction of its own. */
    static final String BACKGROUND = "DELIVERY_BG";
    /** Terminals write their rows a little out of order. */
    private static final double DISORDER_MILLIS = 2000;

    @Override
    public String name() {
        return "benchmarksql-5";
    }

    @Override
    public PartialEnds partialEnds() {
        return PartialEnds.LAST;
    }

    @Override
    public Optional<Reader> recognise(List<String> head) {
        return TextTable.find(head, "ttype", "elapsed", "ttype").map(table -> (lines, tracks) -> {
            Transactions rows = new Transactions(table, lines, new Tally(tracks));
            table.read(lines, rows);
            rows.header();
        });
    }

    private static final class Transactions implements TextTable.Rows {
        private final Lines lines;
        private final Tally tally;
        private final int width;
        private final int run;
        private final int elapsed;
        private final int type;
        private final int error;
        private final int latency;
        private double currentRun = Double.NaN;
        private double latest;

        Transactions(TextTable table, Lines lines, Tally tally) {
            this.lines = lines;
            this.tally = tally;
            width = table.names().size();
            run = table.column("run");
            elapsed = table.column("elapsed");
            type = table.column("ttype");
            error = table.column("error");
            latency = table.column("latency");
        }

        @Override
        public void row(List<String> cells) {
            double millis = Decimal.WHOLE.parse(TextTable.cell(cells, elapsed));
            String kind = TextTable.cell(cells, type);
            if (!(millis >= 0)
                    || kind.isEmpty()
                    || cells.size() > width
                    || (lines.mayBeCut() && cells.size() <= type + 1 && cells.size() < width)) {
                if (cells.stream().filter(Decimal::isNumber).count() > 1) {
                    lines.damaged("this row has no elapsed time and type where the header has them");
                }
                return;
            }
            double id = run < 0 ? 0 : Decimal.WHOLE.parse(TextTable.cell(cells, run));
            boolean startsAgain =
                    millis < latest / 2 && millis < DISORDER_MILLIS * 5 && latest - millis > DISORDER_MILLIS;
            if (Math.abs(id - currentRun) > 0 || startsAgain) {
                header();
            }
            currentRun = Double.isNaN(id) ? currentRun : id;
            if (!kind.equalsIgnoreCase(BACKGROUND)) {
                latest = Math.max(latest, millis);
                boolean failed = error >= 0 && Decimal.WHOLE.parse(TextTable.cell(cells, error)) > 0;
                long second = (long) (millis / 1000);
                if (error >= 0) {
                    tally.fail(second, failed ? 1 : 0);
                }
                if (!failed) {
                    tally.add(second, 1, ServiceColumns.whole(cells, latency) / 1000, Double.NaN);
                }
            }
        }

        @Override
        public void header() {
            tally.endRun();
            latest = 0;
        }
    }
}
