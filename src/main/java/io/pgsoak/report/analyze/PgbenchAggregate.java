package io.pgsoak.report.analyze;

import io.pgsoak.model.Format;
import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The log of {@code pgbench --aggregate-interval}: the start of the interval, its count, and the sum, sum of squares,
 * least and greatest of its latencies. Up to nine more fields follow, by version and options.
 */
final class PgbenchAggregate {
    private static final int FIELDS_WITH_LAG = 10;
    /** From version 15 on, the fields from this one count each kind of failure. */
    private static final int FIRST_FAILURES = 13;
    /** Before version 15, with a rate and a latency limit. The last field counts the skipped, and so does the count. */
    private static final int FIELDS_WITH_SKIPPED = 11;
    /** pgbench writes empty intervals too, so more missing rows than this mean that it was not running. */
    private static final int MAX_LOST_ROWS = 2;

    private PgbenchAggregate() {}

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return NumberRow.recognise(head, row -> isRow(row) && addsUp(row))
                .map(row -> (lines, fileSeries) -> read(lines, fileSeries, row));
    }

    private static boolean isRow(NumberRow row) {
        return row.size() >= 6 && row.size() <= 16 && NumberRow.isEpoch(row.get(0)) && count(row) >= 0;
    }

    private static boolean addsUp(NumberRow row) {
        return row.get(4) <= row.get(5)
                && row.get(5) <= row.get(2)
                && row.get(2) <= row.get(3)
                && row.get(2) <= row.get(1) * (row.get(5) + 1);
    }

    private static double count(NumberRow row) {
        return row.size() == FIELDS_WITH_SKIPPED ? row.get(1) - row.get(FIELDS_WITH_SKIPPED - 1) : row.get(1);
    }

    /** From version 15 on the fields of the lag are always there, and are 0 without a rate. */
    private static ServiceFigures service(NumberRow row, boolean countsFailures) {
        double lagMicros = row.size() >= FIELDS_WITH_LAG ? row.get(6) : 0;
        return new ServiceFigures(
                row.get(2) / 1e6 / count(row),
                lagMicros > 0 ? lagMicros / 1e6 / count(row) : Double.NaN,
                countsFailures ? failures(row) : Double.NaN);
    }

    private static double failures(NumberRow row) {
        return IntStream.range(FIRST_FAILURES, row.size()).mapToDouble(row::get).sum();
    }

    private static void read(LineReader lines, FileSeries fileSeries, NumberRow row) {
        PeriodicReports reports = new PeriodicReports(fileSeries, TimestampKind.START, ValueKind.COUNT);
        double last = Double.NaN;
        double step = 0;
        int fields = 0;
        // Without --failures-detailed pgbench writes zeros however many fail, so only a failure shows that it counts
        // them.
        boolean countsFailures = false;
        for (String line = lines.next(); line != null; line = lines.next()) {
            row.parse(line);
            if (isRow(row) && !(lines.mayBeCut() && row.size() < fields)) {
                double gap = row.get(0) - last;
                if (gap < 0 || (step > 0 && (gap % step != 0 || gap > (MAX_LOST_ROWS + 1) * step))) {
                    reports.endRun();
                    step = 0;
                } else if (step == 0 && gap > 0) {
                    step = gap;
                }
                last = row.get(0);
                fields = row.size();
                countsFailures |= failures(row) > 0;
                reports.add(last, count(row), service(row, countsFailures));
                reports.skip(row.size() >= FIELDS_WITH_SKIPPED ? row.get(FIELDS_WITH_SKIPPED - 1) : 0);
            } else if (row.looksLikeRow() || (lines.mayBeCut() && row.size() > 0)) {
                lines.damaged(Format.quote(line) + " is not a row of pgbench's aggregate log");
            }
        }
        reports.endRun();
    }
}
