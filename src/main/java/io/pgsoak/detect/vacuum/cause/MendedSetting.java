package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.alert.Cause;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** A setting that slowed vacuum has been changed, and what is seen of vacuum is still from before that. */
final class MendedSetting {
    private MendedSetting() {}

    /**
     * The cause as it was found, if the present values of its settings are not to blame.
     *
     * @param reloads whether a vacuum that is running takes new values of the server's
     * @param seen a sentence on what shows the cause
     */
    static Optional<Explanation> explain(
            Backlog backlog, Cause cause, Predicate<String> isSetting, boolean reloads, String seen) {
        Scene scene = backlog.scene();
        double elapsed =
                scene.level(Metric.VACUUM_ELAPSED_SECONDS.of(backlog.table())).orElse(0);
        // A change is seen up to a sample after it was made, and the vacuum's age is up to a sample old.
        Instant surelyAfterStart = scene.now().minusSeconds((long) elapsed).plus(scene.interval());
        List<Event> changes = scene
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
                .filter(change -> !change.at().isBefore(changedAt.minus(scene.interval())))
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
        boolean foundBefore = scene.alerts().firing().stream()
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
