package io.pgsoak.diagnosis.verdict;

import com.google.common.collect.Range;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import java.util.Optional;
import java.util.Set;

/** The server neither stalls nor goes down, but for once or twice, and gets over that. */
final class AvailabilityCheck {
    /** A run that was without service for more than this share of its time has not shown enough of it. */
    private static final double MAX_LOST = 0.25;

    /** An alert may fire so long after what it is about. */
    private static final double ALERT_DELAY_SECONDS = 2;

    private AvailabilityCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        CheckAlerts problems = CheckAlerts.of(run, AlertName.TARGET_DOWN, AlertName.THROUGHPUT_STALL);
        Set<Range<Double>> episodes = problems.episodes(alert -> true);
        long brief = run.events(Event.Kind.OUTAGE).stream()
                .map(outage -> Range.closed(
                        run.trend().secondAt(outage.at()), run.trend().secondAt(outage.end()) + ALERT_DELAY_SECONDS))
                .filter(outage -> episodes.stream().noneMatch(outage::isConnected))
                .count();
        double lost = CheckAlerts.seconds(episodes);
        String text = "Service stopped " + Format.count(episodes.size(), "time") + ", for " + Format.seconds(lost)
                + " in all";
        return problems.recurring(alert -> !isElsewhere(alert))
                .map(Assessment::failing)
                .or(problems::standing)
                .or(() -> problems.recurring(alert -> true).map(Assessment::doubtful))
                .or(() -> problems.notice()
                        .map(unused ->
                                Assessment.doubtful("Throughput has stalled, and has not been seen to recover.")))
                .or(() -> Optional.of(
                        episodes.isEmpty()
                                ? Assessment.ok(
                                        brief == 0
                                                ? "There was no stall and no outage."
                                                : "There was no stall, and " + Format.count(brief, "outage")
                                                        + " too short for an alert.")
                                : lost > MAX_LOST * run.trend().seconds()
                                        ? Assessment.notLevel(
                                                text + ", which is "
                                                        + Format.percent(lost
                                                                / run.trend().seconds()) + " of the run.",
                                                run)
                                        : Assessment.ok(text + ", and came back."
                                                + (brief == 0
                                                        ? ""
                                                        : " There " + (brief == 1 ? "was" : "were") + " also "
                                                                + Format.count(brief, "outage")
                                                                + " too short for an alert."))));
    }

    /** Whether pgsoak, or other work on the host, caused it. */
    static boolean isElsewhere(Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        return diagnosis.severity() == Severity.NOTICE
                && (diagnosis.cause() == Cause.DRIVER_PAUSE || diagnosis.cause() == Cause.HOST_CPU);
    }
}
