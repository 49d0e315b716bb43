package io.pgsoak.render;

import io.pgsoak.exchange.Analysis;
import io.pgsoak.model.Words;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What {@code analyze} found, for a terminal. */
public final class AnalysisText {
    private static final Pattern FROM_EPOCH =
            Pattern.compile("(19[78]\\d-\\d\\d-\\d\\d)[ T](\\d\\d):(\\d\\d:\\d\\d)(?:Z| UTC)?");

    private AnalysisText() {}

    public static String render(Analysis analysis) {
        StringBuilder text = new StringBuilder(line("Format", analysis.format()));
        if (analysis.runs().isEmpty()) {
            return text.append(figures(analysis)).append(findings(analysis)).toString();
        }
        text.append(line("Runs", Words.number(analysis.runs().size()))).append(figures(analysis));
        for (int i = 0; i < analysis.runs().size(); i++) {
            Analysis run = analysis.runs().get(i);
            text.append("\nRun ")
                    .append(i + 1)
                    .append('\n')
                    .append(figures(run))
                    .append(findings(run));
        }
        return text.toString();
    }

    private static String figures(Analysis run) {
        Analysis.Throughput throughput = run.throughput();
        Instant start = run.startedAt();
        Double cv = throughput.cv();
        return (start == null ? "" : line("Started", Cells.time(start) + " UTC"))
                + line(
                        "Length",
                        Cells.seconds((double) run.seconds()) + " in " + Words.count(run.intervals(), "interval")
                                + " of "
                                + Cells.seconds(run.intervalSeconds())
                                + (run.unknownSeconds() == 0
                                        ? ""
                                        : ", and " + Cells.seconds((double) run.unknownSeconds()) + " unknown"))
                + line(
                        "Throughput",
                        Words.number(throughput.tps()) + " tps, variation "
                                + (cv == null ? Cells.UNKNOWN : Words.percent(cv)) + ", "
                                + Words.count(throughput.zeroSeconds(), "second") + " without a transaction");
    }

    private static String findings(Analysis run) {
        String limits =
                run.brokenLimits().stream().map(limit -> line("Limit", limit)).collect(Collectors.joining());
        if (run.alerts().isEmpty()) {
            return limits + line("Alerts", "none");
        }
        String alerts = run.alerts().stream()
                .map(alert ->
                        alert.name().label() + " (" + alert.severity().label() + ") from " + Cells.time(alert.firedAt())
                                + (alert.resolvedAt() == null ? "" : " to " + Cells.time(alert.resolvedAt())) + "\n  "
                                + alert.evidence() + "\n")
                .collect(Collectors.joining());
        return limits + "\n" + (run.startedAt() == null ? elapsed(alerts) : alerts);
    }

    /** A run without dates is judged as if it began at the epoch. */
    private static String elapsed(String text) {
        return FROM_EPOCH
                .matcher(text)
                .replaceAll(time -> (LocalDate.parse(time.group(1)).toEpochDay() * 24 + Integer.parseInt(time.group(2)))
                        + ":" + time.group(3));
    }

    private static String line(String label, String value) {
        return String.format(Locale.ROOT, "%-12s%s\n", label, value);
    }
}
