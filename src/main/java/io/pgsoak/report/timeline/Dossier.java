package io.pgsoak.report.timeline;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.Archive;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Severity;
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
public record Dossier(
        Summary summary,
        Timeline whole,
        Timeline fine,
        List<Timeline> closeUps,
        List<Stall> stalls,
        Map<String, Timeline> relations) {
    private static final int MOST_STALLS = 100;
    private static final int MOST_CLOSE_UPS = 20;
    private static final int MOST_CLOSE_UPS_OF_ALERTS = 6;
    private static final int MOST_RELATIONS = 30;
    private static final Duration MARGIN = Duration.ofMinutes(2);

    public static Dossier of(Archive archive) {
        Summary summary = Summarizer.summarize(archive);
        Timeline fine = Timelines.ofRun(archive, Instant.EPOCH, Archive.FOR_EVER, Grain.FINE)
                .bare();
        List<Stall> stalls = Hindsight.stalls(archive, Instant.EPOCH, Archive.FOR_EVER, MOST_STALLS);
        boolean hasSeconds = fine.charts().stream().anyMatch(chart -> chart.stepSeconds() == 1);
        Stream<Instant> moments = Stream.concat(
                summary.alerts().stream()
                        .filter(alert ->
                                alert.severity() == Severity.PROBLEM && alert.name() != AlertName.THROUGHPUT_STALL)
                        .map(AlertView::firedAt)
                        .limit(MOST_CLOSE_UPS_OF_ALERTS),
                stalls.stream().map(Stall::from));
        Map<String, Timeline> relations = new LinkedHashMap<>();
        summary.relations().stream()
                .sorted(Comparator.comparingLong(relation -> -requireNonNullElse(relation.bloatBytes(), 0L)))
                .limit(MOST_RELATIONS)
                .forEach(relation -> relations.put(
                        relation.name(),
                        Timelines.ofRelation(archive, relation.name(), Instant.EPOCH, Archive.FOR_EVER, Grain.SKETCH)));
        return new Dossier(
                summary,
                Timelines.ofRun(archive, Instant.EPOCH, Archive.FOR_EVER, Grain.SCREEN),
                fine,
                moments.limit(hasSeconds ? 0 : MOST_CLOSE_UPS)
                        .map(at -> Timelines.ofRun(archive, at.minus(MARGIN), at.plus(MARGIN), Grain.SCREEN))
                        .toList(),
                stalls,
                relations);
    }
}
