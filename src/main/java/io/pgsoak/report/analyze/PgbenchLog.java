package io.pgsoak.report.analyze;

import io.pgsoak.model.Format;
import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PerSecondCounter;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/**
 * The log of {@code pgbench --log}, with a row for each transaction: client, its count of transactions, latency,
 * script, and the second and microsecond of the end. Schedule lag and retries may follow.
 */
final class PgbenchLog {
    private static final int MAX_CLIENTS = 1 << 17;
    private static final int MAX_SCRIPTS = 128;
    private static final int LAG = 6;
    private static final int MIN_USUAL_LAG_MICROS = 10;

    private PgbenchLog() {}

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return NumberRow.recognise(head, PgbenchLog::isRow)
                .map(row -> (lines, fileSeries) -> read(lines, fileSeries, row, hasLag(head, row)));
    }

    /** A seventh field alone is the lag or the retries. Microseconds of lag are seldom few, and retries seldom many. */
    private static boolean hasLag(List<String> head, NumberRow row) {
        int balance = 0;
        for (String line : head) {
            row.parse(line);
            if (isRow(row) && row.size() > LAG) {
                balance += row.size() > LAG + 1 || row.get(LAG) >= MIN_USUAL_LAG_MICROS ? 1 : -1;
            }
        }
        return balance > 0;
    }

    private static boolean isRow(NumberRow row) {
        return row.size() >= 6
                && row.size() <= 8
                && row.get(0) >= 0
                && row.get(0) < MAX_CLIENTS
                && row.get(3) < MAX_SCRIPTS
                && NumberRow.isEpoch(row.get(4))
                && row.get(5) < 1e6;
    }

    private static void read(LineReader lines, FileSeries fileSeries, NumberRow row, boolean hasLag) {
        PerSecondCounter counter = new PerSecondCounter(fileSeries);
        double[] counts = new double[MAX_CLIENTS];
        double[] times = new double[MAX_CLIENTS];
        for (String line = lines.next(); line != null; line = lines.next()) {
            row.parse(line);
            if (isRow(row)) {
                int client = (int) row.get(0);
                double time = row.get(4) + row.get(5) / 1e6;
                // Only a client's count tells a new run from the end of a stall. In a sorted log it falls with the
                // time.
                if (row.get(1) < counts[client] && Math.abs(time - times[client]) > 0.001) {
                    counter.endRun();
                    Arrays.fill(counts, 0);
                }
                counts[client] = row.get(1);
                times[client] = time;
                long second = (long) row.get(4);
                double micros = row.get(2);
                counter.fail(second, micros == NumberRow.FAILED ? 1 : 0);
                int script = (int) row.get(3);
                if (micros == NumberRow.SKIPPED) {
                    counter.skip(second);
                } else if (micros == NumberRow.FAILED) {
                    counter.scripts().add(second, script, 0, 0, 1);
                } else {
                    counter.scripts().add(second, script, 1, Math.max(0, micros) / 1e6, 0);
                    counter.add(second, 1, micros / 1e6, hasLag && row.size() > LAG ? row.get(LAG) / 1e6 : Double.NaN);
                }
            } else if (row.looksLikeRow() || (lines.mayBeCut() && row.size() > 0)) {
                lines.damaged(Format.quote(line) + " is not a row of pgbench's log of transactions");
            }
        }
        counter.endRun();
    }
}
