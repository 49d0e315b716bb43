package io.pgsoak.report.analyze;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.report.analyze.input.FileSeries;
import io.pgsoak.report.analyze.input.LineReader;
import io.pgsoak.report.analyze.input.PeriodicReports;
import io.pgsoak.report.analyze.input.ServiceFigures;
import io.pgsoak.report.analyze.input.TimestampKind;
import io.pgsoak.report.analyze.input.ValueKind;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The log of HammerDB's transaction counter, in transactions a minute, with or without its times. */
record HammerDb(FormatHints hints) {
    private static final Duration DEFAULT_REFRESH = Duration.ofSeconds(10);
    /** The result of a timed test ends in the same words, after "from" or "at". */
    private static final Pattern COUNT = Pattern.compile(
            "(?<![\\w.,])(?<!from |at )(\\d{1,15}+)\\s++(?:SQL Server|[A-Za-z]\\w{1,20}+)\\s++tpm\\s*+(?:$|@(.*))");

    private static final Pattern TIME = Pattern.compile(
            "\\s*+\\w{3}\\s++(\\w{3})\\s++(\\d\\d?)\\s++(\\d\\d:\\d\\d:\\d\\d)\\s++(?:([+-](?:0\\d|1[0-4])(?:[0-5]\\d)?)\\s++|[^\\d]{1,40})?(\\d{4})\\b");
    private static final DateTimeFormatter LOCAL = DateTimeFormatter.ofPattern("MMM d HH:mm:ss uuuu", Locale.US);

    Optional<ResultFormat.Reader> recognise(List<String> head) {
        return head.stream()
                .filter(line -> line.contains("tpm"))
                .map(COUNT::matcher)
                .filter(Matcher::find)
                .findFirst()
                .map(count -> (lines, fileSeries) -> read(lines, fileSeries, count.group(2) != null));
    }

    private void read(LineReader lines, FileSeries fileSeries, boolean timed) {
        PeriodicReports reports = new PeriodicReports(fileSeries, TimestampKind.END, ValueKind.MINUTE);
        double refresh =
                (double) requireNonNullElse(hints.interval(), DEFAULT_REFRESH).toMillis() / 1000;
        long rows = 0;
        long intervals = 0;
        for (String line = lines.next(); line != null; line = lines.next()) {
            Matcher count = COUNT.matcher(line);
            if (line.contains("Transaction Counter Log") || line.contains("Transaction Counter Started")) {
                reports.endRun();
                rows = 0;
                intervals = 0;
            } else if (line.contains("tpm") && count.find()) {
                double perMinute = Double.parseDouble(count.group(1));
                // The first reading has none before it to be compared with, and is written as 0.
                if (rows++ == 0 && perMinute == 0) {
                    continue;
                }
                if (intervals++ == 0 && !timed && hints.interval() == null) {
                    lines.note("the rows have no times, and are taken to be 10 s apart; --interval says otherwise");
                }
                double time = timed ? time(requireNonNullElse(count.group(2), "")) : (double) intervals * refresh;
                if (Double.isNaN(time)) {
                    lines.damaged("this count has no time like 'Thu Jun 30 22:43:41 UTC 2022'");
                } else {
                    reports.add(time, perMinute, ServiceFigures.NONE);
                }
            } else if (lines.mayBeCut() && line.matches("\\d+( \\w*){0,2}")) {
                lines.damaged("this count has no unit");
            }
        }
        reports.endRun();
    }

    /** The short name of a zone can mean several, so such a time is taken as it is written. */
    private static double time(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.lookingAt()) {
            return Double.NaN;
        }
        try {
            return (double) LocalDateTime.parse(
                            String.join(" ", time.group(1), time.group(2), time.group(3), time.group(5)), LOCAL)
                    .toEpochSecond(time.group(4) == null ? ZoneOffset.UTC : ZoneOffset.of(time.group(4)));
        } catch (DateTimeParseException e) {
            return Double.NaN;
        }
    }
}
