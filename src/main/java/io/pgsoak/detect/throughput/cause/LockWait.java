package io.pgsoak.detect.throughput.cause;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Surroundings;
import io.pgsoak.history.Series;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Sessions queue for a lock whose holder is not itself waiting for the disk or a processor. */
final class LockWait {
    private LockWait() {}

    static Optional<Explanation> explain(Contrast contrast) {
        Surroundings scene = contrast.scene();
        double rows = contrast.extra(Wait.ROW_LOCK);
        double tables = contrast.extra(Wait.LOCK);
        double storage = contrast.extra(Wait.WAL, Wait.READ, Wait.WRITE);
        double rest = storage + contrast.extra(Wait.WORK);
        List<Event> blockers =
                scene.recent().events(Event.Kind.BLOCKING, contrast.from().minus(scene.interval()));
        Optional<Event> blocking = blockers.stream().findFirst();
        boolean holderIsFree =
                rest < contrast.minSessions() || (blocking.isPresent() && storage < contrast.minSessions());
        boolean queued = tables >= Math.max(contrast.minSessions(), rest)
                || (holderIsFree
                        && rows + tables >= Math.max(contrast.minSessions(), (blocking.isPresent() ? 1 : 5) * rest));
        if (!queued) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.LOCK_WAIT,
                Explanation.Blame.SERVER,
                contrast.waiting("locks", Wait.LOCK, Wait.ROW_LOCK) + blockers(blockers, scene),
                (tables > rows
                                ? "Give DDL a lock_timeout, so that no queue forms behind it."
                                : "Keep transactions that lock rows short, and set "
                                        + scene.settings().now("idle_in_transaction_session_timeout") + ".")
                        + blocking.map(event ->
                                        event.figures().getOrDefault("pid", 0.0).longValue())
                                .filter(pid -> pid > 0)
                                .map(pid -> " If the blocker is still there: SELECT pg_terminate_backend(" + pid + ");")
                                .orElse("")));
    }

    /** The one that blocked for longest, and the last if that is another. Takes their events, newest first. */
    private static String blockers(List<Event> events, Surroundings scene) {
        if (events.isEmpty()) {
            return "";
        }
        // An event has no end, so a blocker gets the seconds until the next in which any session was blocked.
        Series blocked = scene.series(Metric.SESSIONS_BLOCKED.of());
        Multiset<String> seconds = HashMultiset.create();
        Instant until = scene.now();
        for (Event event : events) {
            seconds.add(event.subject(), (int) Arrays.stream(blocked.between(event.at(), until))
                    .filter(sessions -> sessions > 0)
                    .count());
            until = event.at();
        }
        Event last = events.get(0);
        Event longest = Collections.max(events, Comparator.comparingInt(event -> seconds.count(event.subject())));
        return " " + longest.text()
                + (longest.subject().equals(last.subject())
                        ? ""
                        : " That lasted about " + Words.seconds(seconds.count(longest.subject()) + 1)
                                + ". The last blocker was " + last.subject() + ".");
    }
}
