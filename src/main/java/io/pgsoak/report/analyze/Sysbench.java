package io.pgsoak.report.analyze;

import io.pgsoak.report.analyze.input.DecimalStyle;
import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.NumberField;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code sysbench --report-interval} prints, in 0.5 and 1.x. The rate is {@code tps}, or {@code eps}. The latency is a percentile, and stands in for the mean. */
final class Sysbench {
    private static final Pattern REPORT =
            Pattern.compile("\\[\\s*+(\\d{1,12}+(?:[.,]\\d{1,9}+)?)s\\s*+]\\s*+(?:thds|threads):"
                    + "(?:\\s*+\\d++[\\s,;]*+[te]ps:\\s*+(\\d{1,15}+(?:[.,]\\d{1,9}+)?|-?nan|inf))?");

    private static final Pattern ABORT = Pattern.compile(
            "(?:`\\w{1,20}+' function failed|failed to execute function|[Tt]he event queue is full).{0,200}");

    private Sysbench() {}

    static Optional<ResultFormat.Reader> recognise(List<String> head) {
        return head.stream().map(REPORT::matcher).anyMatch(report -> report.find() && report.group(2) != null)
                ? Optional.of(Sysbench::read)
                : Optional.empty();
    }

    private static void read(LineReader lines, FileSeries fileSeries) {
        PeriodicReports reports = new PeriodicReports(fileSeries, TimestampKind.REPORT, ValueKind.SECOND);
        Matcher report = REPORT.matcher("");
        NumberField latency = new NumberField("lat", "lat \\(ms[^)]{0,12}+\\):\\s*+", "(?=[\\s;\"])");
        NumberField oldLatency = new NumberField("response", "response time:\\s*+", "ms");
        NumberField errors = new NumberField("err", "(?:err/s|errors):?\\s*+", "(?=[\\s,;\"])");
        for (String line = lines.next(); line != null; line = lines.next()) {
            if (!report.reset(line).find()) {
                if (lines.mayBeCut() && line.startsWith("[")) {
                    lines.damaged("this report has no time");
                } else if (line.contains("FATAL:")) {
                    Matcher abort = ABORT.matcher(line);
                    if (abort.find()) {
                        reports.abort(abort.group());
                    }
                }
            } else if (report.group(2) == null || (lines.mayBeCut() && report.end() == line.length())) {
                lines.damaged("this report has no tps");
            } else {
                double millis = latency.in(line, report.end());
                millis = Double.isNaN(millis) ? oldLatency.in(line, report.end()) : millis;
                reports.add(
                        DecimalStyle.POINT.parse(report.group(1).replace(',', '.')),
                        DecimalStyle.POINT.parse(report.group(2).replace(',', '.')),
                        // It writes 0 when told to keep no percentile.
                        new ServiceFigures(
                                millis > 0 ? millis / 1000 : Double.NaN, Double.NaN, errors.in(line, report.end())));
            }
        }
        reports.endRun();
    }
}
