package io.pgsoak.detect.verdict;

import com.google.common.collect.Range;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.util.Optional;
import java.util.Set;

/** The server neither stalls nor goes down, but for once or twice, and gets over that. */
final class AvailabilityCheck {
    /** A run that was without service for more than this share of its time has not shown enough of it. */
    private static final double MAX_LOST = 0.25;

    private AvailabilityCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        Problems problems = Problems.of(run, AlertName.TARGET_DOWN, AlertName.THROUGHPUT_STALL);
        Set<Range<Double>> episodes = problems.episodes(alert -> true);
        double lost = Problems.seconds(episodes);
        String text =
                "Service stopped " + Words.count(episodes.size(), "time") + ", for " + Words.seconds(lost) + " in all";
        return problems.recurring(alert -> !isElsewhere(alert))
                .map(Assessment::failing)
                .or(problems::standing)
                .or(() -> problems.recurring(alert -> true).map(Assessment::doubtful))
                .or(() -> problems.notice()
                        .map(unused ->
                                Assessment.doubtful("Throughput has stalled, and has not been seen to recover.")))
                .or(() -> Optional.of(
                        episodes.isEmpty()
                                ? Assessment.ok("There was no stall and no outage.")
                                : lost > MAX_LOST * run.course().seconds()
                                        ? Assessment.notLevel(
                                                text + ", which is "
                                                        + Words.percent(lost
                                                                / run.course().seconds()) + " of the run.",
                                                run)
                                        : Assessment.ok(text + ", and came back.")));
    }

    /** Whether pgsoak, or other work on the host, caused it. */
    static boolean isElsewhere(Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        return diagnosis.severity() == Severity.NOTICE
                && (diagnosis.cause() == Cause.DRIVER_PAUSE || diagnosis.cause() == Cause.HOST_CPU);
    }
}
