package io.pgsoak.exchange.format;

import io.pgsoak.exchange.text.Decimal;
import io.pgsoak.exchange.text.Field;
import io.pgsoak.exchange.text.Lines;
import io.pgsoak.exchange.track.Measure;
import io.pgsoak.exchange.track.Reports;
import io.pgsoak.exchange.track.ServiceFigures;
import io.pgsoak.exchange.track.Stamp;
import io.pgsoak.exchange.track.Tracks;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code sysbench --report-interval} prints, in 0.5 and 1.x. The rate is {@code tps}, or {@code eps}. The latency is a percentile, and stands in for the mean. */
final class Sysbench implements Format {
    private static final Pattern REPORT =
            Pattern.compile("\\[\\s*+(\\d{1,12}+(?:[.,]\\d{1,9}+)?)s\\s*+]\\s*+(?:thds|threads):"
                    + "(?:\\s*+\\d++[\\s,;]*+[te]ps:\\s*+(\\d{1,15}+(?:[.,]\\d{1,9}+)?|-?nan|inf))?");

    private static final Pattern ABORT = Pattern.compile(
            "(?:`\\w{1,20}+' function failed|failed to execute function|[Tt]he event queue is full).{0,200}");

    @Override
    public String name() {
        return "sysbench";
    }

    @Override
    public Optional<Reader> recognise(List<String> head) {
        return head.stream().map(REPORT::matcher).anyMatch(report -> report.find() && report.group(2) != null)
                ? Optional.of(Sysbench::read)
                : Optional.empty();
    }

    private static void read(Lines lines, Tracks tracks) {
        Reports reports = new Reports(tracks, Stamp.REPORT, Measure.SECOND);
        Matcher report = REPORT.matcher("");
        Field latency = new Field("lat", "lat \\(ms[^)]{0,12}+\\):\\s*+", "(?=[\\s;\"])");
        Field oldLatency = new Field("response", "response time:\\s*+", "ms");
        Field errors = new Field("err", "(?:err/s|errors):?\\s*+", "(?=[\\s,;\"])");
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
                        Decimal.POINT.parse(report.group(1).replace(',', '.')),
                        Decimal.POINT.parse(report.group(2).replace(',', '.')),
                        // It writes 0 when told to keep no percentile.
                        new ServiceFigures(
                                millis > 0 ? millis / 1000 : Double.NaN, Double.NaN, errors.in(line, report.end())));
            }
        }
        reports.endRun();
    }
}
