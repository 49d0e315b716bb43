package io.pgsoak.exchange.format;

import io.pgsoak.exchange.text.Decimal;
import io.pgsoak.exchange.text.Lines;
import io.pgsoak.exchange.track.Measure;
import io.pgsoak.exchange.track.Reports;
import io.pgsoak.exchange.track.Stamp;
import io.pgsoak.exchange.track.Tracks;
import java.io.Reader;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What {@code sysbench --report-interval} prints, in 0.5 and 1.x. The rate is {@code tps}, or {@code eps}. */
final class Sysbench implements Format {
    private static final Pattern REPORT =
            Pattern.compile("\\[\\s*+(\\d{1,12}+(?:[.,]\\d{1,9}+)?)s\\s*+]\\s*+(?:thds|threads):"
                    + "(?:\\s*+\\d++[\\s,;]*+[te]ps:\\s*+(\\d{1,15}+(?:[.,]\\d{1,9}+)?|-?nan|inf))?");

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
        for (String line = lines.next(); line != null; line = lines.next()) {
            if (!report.reset(line).find()) {
                if (lines.mayBeCut() && line.startsWith("[")) {
                    lines.damaged("this report has no time");
                }
            } else if (report.group(2) == null || (lines.mayBeCut() && report.end() == line.length())) {
                lines.damaged("this report has no tps");
            } else {
                reports.add(
                        Decimal.POINT.parse(report.group(1).replace(',', '.')),
                        Decimal.POINT.parse(report.group(2).replace(',', '.')));
            }
        }
        reports.endRun();
    }
}
