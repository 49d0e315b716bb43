package io.pgsoak.report.analyze;

import io.pgsoak.model.Format;
import io.pgsoak.report.text.AlertsText;
import io.pgsoak.report.text.Cells;
import io.pgsoak.report.text.ChecksText;
import io.pgsoak.report.text.Labels;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;

/** What {@code analyze} found, for a terminal. */
public final class AnalysisText {

    private AnalysisText() {}

    public static String render(Analysis analysis) {
        StringBuilder text =
                new StringBuilder(verdict(analysis)).append('\n').append(Labels.line("Format", analysis.format()));
        if (analysis.runs().isEmpty()) {
            return text.append(figures(analysis)).append(findings(analysis)).toString();
        }
        text.append(Labels.line("Runs", Format.number(analysis.runs().size()))).append(figures(analysis));
        for (int i = 0; i < analysis.runs().size(); i++) {
            Analysis run = analysis.runs().get(i);
            text.append("\nRun ")
                    .append(i + 1)
                    .append('\n')
                    .append(verdict(run))
                    .append(figures(run))
                    .append(findings(run));
        }
        return text.toString();
    }

    private static String verdict(Analysis run) {
        return Labels.line("Verdict", run.verdict().name()) + ChecksText.render(run.checks());
    }

    private static String figures(Analysis run) {
        Analysis.Throughput throughput = run.throughput();
        Instant start = run.startedAt();
        Double cv = throughput.cv();
        Long errors = run.errors();
        return (start == null ? "" : Labels.line("Started", Cells.time(start) + " UTC"))
                + Labels.line(
                        "Length",
                        Cells.seconds((double) run.seconds()) + " in " + Format.count(run.intervals(), "interval")
                                + " of "
                                + Cells.seconds(run.intervalSeconds())
                                + (run.unknownSeconds() == 0
                                        ? ""
                                        : ", and " + Cells.seconds((double) run.unknownSeconds()) + " unknown")
                                + (run.partialSeconds() == 0
                                        ? ""
                                        : "; " + Cells.seconds((double) run.partialSeconds())
                                                + " of partial intervals count only in the totals"))
                + Labels.line(
                        "Throughput",
                        Format.number(throughput.tps()) + " tps, variation "
                                + (cv == null ? Cells.UNKNOWN : Format.percent(cv)) + ", "
                                + Format.count(throughput.zeroSeconds(), "second") + " without a transaction")
                + latency(run)
                + Labels.line(
                        "Transactions",
                        Format.number((double) run.transactions()) + " done"
                                + (errors == null ? "" : ", " + Format.number(errors.doubleValue()) + " failed")
                                + (run.skipped() == 0
                                        ? ""
                                        : ", " + Format.number((double) run.skipped()) + " skipped"));
    }

    private static String latency(Analysis run) {
        Double latency = run.meanLatencyMillis();
        Double lag = run.meanLagMillis();
        return latency == null && lag == null
                ? ""
                : Labels.line(
                        "Latency",
                        Cells.millis(latency) + " on average"
                                + (lag == null ? "" : ", of which " + Format.millis(lag) + " behind the schedule"));
    }

    private static String findings(Analysis run) {
        return run.startedAt() == null
                ? AlertsText.render(run.alerts(), AnalysisText::elapsed)
                : AlertsText.render(run.alerts());
    }

    /** A run without dates is judged as if it began at the epoch. */
    private static String elapsed(Instant time) {
        Duration since = Duration.between(Instant.EPOCH, time);
        return String.format(
                Locale.ROOT, "%d:%02d:%02d", since.toHours(), since.toMinutesPart(), since.toSecondsPart());
    }
}
