package io.pgsoak.report.page;

import static io.pgsoak.report.page.MarkdownSyntax.plain;
import static io.pgsoak.report.page.MarkdownSyntax.wrap;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Run;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summary;
import io.pgsoak.report.text.Cells;
import io.pgsoak.report.text.EventsText;
import io.pgsoak.report.text.IncidentsText;
import io.pgsoak.report.text.SetupText;
import io.pgsoak.report.text.SummaryText;
import io.pgsoak.report.timeline.Timeline;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A report that reads well as plain text on a mailing list, and rendered in a pull request. */
final class Markdown {
    private static final int MAX_FINDINGS = 12;
    private static final int CHART_COLUMNS = 60;
    private static final int CHART_ROWS = 8;

    private final StringBuilder text = new StringBuilder();

    String render(Summary summary, Timeline timeline, JsonNode manifest, JsonNode events) {
        text.append("# pgsoak run ")
                .append(summary.id())
                .append(summary.label() == null ? "" : ": " + plain(summary.label()))
                .append("\n\n");
        paragraph("**" + Ascii.toUpperCase(summary.verdict().label())
                + (summary.state() == Run.State.RUNNING ? " so far" : "") + ".** " + plain(summary.verdictReason()));
        summary.checks()
                .forEach(check ->
                        item("**" + check.name() + "**, " + check.status().label() + ": " + plain(check.evidence())));
        summary.notCovered().forEach(gap -> item("Not covered: " + plain(gap)));
        text.append(summary.checks().isEmpty() ? "" : "\n");
        paragraph("Load: "
                + plain(IncidentsText.load(summary) + ", for " + Format.seconds(summary.seconds()) + ", on "
                        + summary.target()
                        + " (PostgreSQL " + summary.serverVersion() + "). "
                        + requireNonNullElse(summary.remark(), "")));
        findings(summary.alerts());
        timeline.charts().stream()
                .filter(chart -> chart.name().equals("throughput"))
                .forEach(chart -> block("Throughput", chart(chart, Duration.between(timeline.from(), timeline.to()))));
        block("Figures", SummaryText.figures(summary));
        block("Events", EventsText.render(events));
        block("Server", SetupText.render(manifest));
        return text.toString().stripTrailing() + "\n";
    }

    private void findings(List<AlertView> alerts) {
        List<AlertView> roots = alerts.stream()
                .filter(alert -> alert.root() == null)
                .sorted(Comparator.comparing((AlertView alert) -> alert.severity() != Severity.PROBLEM)
                        .thenComparing(alert -> alert.resolvedAt() != null))
                .toList();
        text.append("## Findings\n\n");
        if (roots.isEmpty()) {
            paragraph("None.");
        }
        for (AlertView alert : roots.subList(0, Math.min(MAX_FINDINGS, roots.size()))) {
            Instant resolved = alert.resolvedAt();
            List<String> followers = alerts.stream()
                    .filter(other -> new Alert.Id(alert.name(), alert.subject(), alert.firedAt()).equals(other.root()))
                    .map(other -> other.name().headline(other.subject(), Cause.UNKNOWN))
                    .distinct()
                    .toList();
            paragraph("**" + plain(alert.headline()) + ".** "
                    + plain("A " + alert.severity().label() + (resolved == null ? " since " : " from ")
                            + Cells.time(alert.beganAt()) + " UTC"
                            + (resolved == null
                                    ? ""
                                    : ", resolved after "
                                            + Format.duration(Duration.between(alert.beganAt(), resolved)))
                            + " (" + alert.name().label()
                            + (alert.cause() == Cause.UNKNOWN
                                    ? ""
                                    : ", " + alert.cause().label()) + "). " + alert.evidence()
                            + (followers.isEmpty() ? "" : " With it: " + Format.list(followers) + ".") + " Advice: "
                            + alert.advice()));
        }
        if (roots.size() > MAX_FINDINGS) {
            paragraph("The HTML report has " + (roots.size() - MAX_FINDINGS) + " more.");
        }
    }

    /** In ASCII, which every mail reader keeps in line. */
    private static String chart(Timeline.Chart chart, Duration length) {
        int width = (int) Math.min(CHART_COLUMNS, Math.max(1, length.toSeconds() / chart.stepSeconds()));
        List<DoubleSummaryStatistics> means =
                Stream.generate(DoubleSummaryStatistics::new).limit(width).toList();
        List<DoubleSummaryStatistics> lows =
                Stream.generate(DoubleSummaryStatistics::new).limit(width).toList();
        for (int i = 0; i < chart.seconds().size(); i++) {
            int column = (int)
                    Math.min(width - 1, Math.max(0, chart.seconds().get(i)) * width / Math.max(1, length.toSeconds()));
            means.get(column)
                    .accept(requireNonNull(chart.columns().get(0).values().get(i)));
            lows.get(column)
                    .accept(requireNonNull(chart.columns().get(1).values().get(i)));
        }
        double top = means.stream()
                .mapToDouble(DoubleSummaryStatistics::getAverage)
                .max()
                .orElseThrow();
        StringBuilder picture = new StringBuilder();
        for (int row = CHART_ROWS; row > 0; row--) {
            double level = top * (row - 0.5) / CHART_ROWS;
            StringBuilder line = new StringBuilder(String.format(
                    Locale.ROOT, "%9s |", row % (CHART_ROWS / 2) == 0 ? Format.number(top * row / CHART_ROWS) : ""));
            for (int column = 0; column < width; column++) {
                line.append(
                        means.get(column).getAverage() <= level
                                ? ' '
                                : lows.get(column).getMin() > level ? '#' : ':');
            }
            picture.append(line.toString().stripTrailing()).append('\n');
        }
        return picture + "      tps +" + "-".repeat(width) + "\n           " + Format.duration(length)
                + "; # up to the slowest second, : up to the mean\n";
    }

    private void paragraph(String markdown) {
        text.append(wrap(markdown, "")).append("\n\n");
    }

    private void item(String markdown) {
        text.append("- ").append(wrap(markdown, "  ")).append('\n');
    }

    private void block(String heading, String content) {
        if (!content.isBlank()) {
            text.append("## " + heading + "\n\n" + MarkdownSyntax.fenced(content) + "\n\n");
        }
    }
}
