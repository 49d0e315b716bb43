package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.NumberField;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.TimeColumn;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code pgbench -P} prints, with elapsed times or those of {@code --progress-timestamp}. */
final class PgbenchProgress {
    private static final String MARK = "progress:";
    private static final Pattern REPORT = Pattern.compile(
            "progress:\\s++(\\d{1,12}+(?:[.,]\\d{1,9}+)?)\\s*+s\\b(?:[\\s,;\"]++(\\d{1,15}+(?:[.,]\\d{1,9}+)?|-?nan|inf)\\s++tps)?");
    /** A client that aborts is gone for good, and pgbench then calls the whole run aborted. */
    private static final Pattern ABORT =
            Pattern.compile("(?i)(?:client \\d{1,9}+ (?:script \\d{1,9}+ )?aborted|run was aborted).{0,200}");
    /** Dated reports so far apart, in seconds and in steps, are of two runs. */
    private static final int PAUSE_SECONDS = 60;

    private static final int PAUSE_STEPS = 10;

    private PgbenchProgress() {}

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return head.stream().map(REPORT::matcher).anyMatch(report -> report.find() && report.group(2) != null)
                ? Optional.of(PgbenchProgress::read)
                : Optional.empty();
    }

    private static void read(LineReader lines, FileSeries fileSeries) {
        PeriodicReports reports =
                new PeriodicReports(fileSeries, TimestampKind.REPORT, ValueKind.SECOND, ValueKind.COUNT);
        NumberField latency = new NumberField("lat", "lat\\s++", "\\s++ms");
        NumberField lag = new NumberField("lag", "lag\\s++", "\\s++ms");
        NumberField failed = new NumberField("failed", "(?<=[\\s;\"])", "\\s++failed");
        NumberField skipped = new NumberField("skipped", "(?<=[\\s;\"])", "\\s++skipped");
        Matcher report = REPORT.matcher("");
        double last = 0;
        double lastRate = 0;
        double step = Double.POSITIVE_INFINITY;
        for (String line = lines.next(); line != null; line = lines.next()) {
            int mark = line.indexOf(MARK);
            boolean dated = last >= TimeColumn.EARLIEST_EPOCH;
            if (mark >= 0 && report.reset(line).find(mark)) {
                if (report.group(2) == null) {
                    lines.damaged("this progress report has no rate");
                    continue;
                }
                double time = DecimalStyle.POINT.parse(report.group(1).replace(',', '.'));
                double rate = DecimalStyle.POINT.parse(report.group(2).replace(',', '.'));
                double gap = time - last;
                if (dated && gap > Math.max(PAUSE_SECONDS, PAUSE_STEPS * step) && rate * gap > 2 * lastRate * step) {
                    reports.endRun();
                }
                int rest = report.end();
                reports.add(
                        time,
                        rate,
                        new ServiceFigures(
                                latency.in(line, rest) / 1000, lag.in(line, rest) / 1000, failed.in(line, rest)));
                reports.skip(skipped.in(line, rest));
                step = dated && gap > 0 ? gap : Double.POSITIVE_INFINITY;
                last = time;
                lastRate = rate;
            } else if (mark >= 0 && lines.mayBeCut()) {
                lines.damaged("this progress report has no time");
            } else if (dated && line.contains("transaction type:")) {
                reports.endRun();
                last = 0;
            } else if (line.contains("aborted")) {
                Matcher abort = ABORT.matcher(line);
                if (abort.find()) {
                    reports.abort(abort.group());
                }
            }
        }
        reports.endRun();
    }
}
