package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A setting that slowed vacuum has been changed, and what is seen of vacuum is still from before that. */
final class CorrectedSetting {
    private CorrectedSetting() {}

    /**
     * The cause as it was found, if the present values of its settings are not to blame.
     *
     * @param reloads whether a vacuum that is running takes new values of the server's
     * @param seen a sentence on what shows the cause
     */
    static Optional<Explanation> explain(
            VacuumBacklog backlog, Cause cause, Predicate<String> isSetting, boolean reloads, String seen) {
        DetectorContext context = backlog.context();
        double elapsed =
                context.level(Metric.VACUUM_ELAPSED_SECONDS.of(backlog.table())).orElse(0);
        // A change is seen up to a sample after it was made, and the vacuum's age is up to a sample old.
        Instant surelyAfterStart = context.now().minusSeconds((long) elapsed).plus(context.interval());
        List<Event> changes = context
                .recent()
                .events(Event.Kind.SETTING_CHANGED, Collections.min(List.of(backlog.from(), surelyAfterStart)))
                .stream()
                .filter(event ->
                        isSetting.test(event.subject().equals(backlog.table()) ? event.text() : event.subject()))
                .toList();
        if (changes.isEmpty()) {
            return Optional.empty();
        }
        Instant changedAt = changes.get(0).at();
        boolean ofTable = changes.get(0).subject().equals(backlog.table());
        Explanation.Blame blame = ofTable ? Explanation.Blame.TABLE : Explanation.Blame.SERVER;
        String what = changes.stream()
                .filter(change -> !change.at().isBefore(changedAt.minus(context.interval())))
                .map(Event::text)
                .collect(Collectors.joining(" "));
        long pid = backlog.state().vacuumPid();
        if (pid > 0 && changedAt.isAfter(surelyAfterStart) && (ofTable || !reloads)) {
            return Optional.of(new Explanation(
                    cause,
                    blame,
                    seen + " " + what + " But the vacuum in pid " + pid
                            + " began before that, and keeps the old values.",
                    "Cancel it, so that the next one takes the new values: SELECT pg_cancel_backend(" + pid + ");"));
        }
        boolean foundBefore = context.alerts().firing().stream()
                .anyMatch(alert ->
                        alert.diagnosis().cause() == cause && alert.firedAt().isBefore(changedAt));
        return foundBefore && changedAt.isAfter(backlog.from())
                ? Optional.of(new Explanation(
                        cause,
                        blame,
                        seen + " That is partly from before a change: " + what,
                        "Wait and see whether vacuum catches up with the new values."))
                : Optional.empty();
    }
}
