package io.pgsoak.report.timeline;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.RunHistory;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Severity;
import io.pgsoak.report.AlertView;
import io.pgsoak.report.Summarizer;
import io.pgsoak.report.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * All that a report needs to stand alone. Its size does not grow with the length of the run.
 *
 * @param fine the whole run again, for zooming
 * @param closeUps the seconds around the first problems and the longest stalls
 * @param relations the history of those with most bloat, by name
 */
public record StandaloneReportData(
        Summary summary,
        Timeline whole,
        Timeline fine,
        List<Timeline> closeUps,
        List<Stall> stalls,
        Map<String, Timeline> relations) {
    private static final int MAX_STALLS = 100;
    private static final int MAX_CLOSE_UPS = 20;
    private static final int MAX_CLOSE_UPS_OF_ALERTS = 6;
    private static final int MAX_RELATIONS = 30;
    private static final Duration MARGIN = Duration.ofMinutes(2);

    public static StandaloneReportData of(RunHistory history) {
        Summary summary = Summarizer.summarize(history);
        Timeline fine = Timelines.ofRun(history, Instant.EPOCH, RunHistory.FOR_EVER, ChartResolution.FINE)
                .bare();
        List<Stall> stalls = StallExplainer.stalls(history, Instant.EPOCH, RunHistory.FOR_EVER, MAX_STALLS);
        boolean hasSeconds = fine.charts().stream().anyMatch(chart -> chart.stepSeconds() == 1);
        Stream<Instant> moments = Stream.concat(
                summary.alerts().stream()
                        .filter(alert ->
                                alert.severity() == Severity.PROBLEM && alert.name() != AlertName.THROUGHPUT_STALL)
                        .map(AlertView::firedAt)
                        .limit(MAX_CLOSE_UPS_OF_ALERTS),
                stalls.stream().map(Stall::from));
        Map<String, Timeline> relations = new LinkedHashMap<>();
        summary.relations().stream()
                .sorted(Comparator.comparingLong(relation -> -requireNonNullElse(relation.bloatBytes(), 0L)))
                .limit(MAX_RELATIONS)
                .forEach(relation -> relations.put(
                        relation.name(),
                        Timelines.ofRelation(
                                history, relation.name(), Instant.EPOCH, RunHistory.FOR_EVER, ChartResolution.SKETCH)));
        return new StandaloneReportData(
                summary,
                Timelines.ofRun(history, Instant.EPOCH, RunHistory.FOR_EVER, ChartResolution.SCREEN),
                fine,
                moments.limit(hasSeconds ? 0 : MAX_CLOSE_UPS)
                        .map(at -> Timelines.ofRun(history, at.minus(MARGIN), at.plus(MARGIN), ChartResolution.SCREEN))
                        .toList(),
                stalls,
                relations);
    }
}
