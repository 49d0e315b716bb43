package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Surroundings;
import io.pgsoak.model.Event;
import io.pgsoak.model.alert.Cause;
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
        Optional<Event> blocking =
                scene.recent().events(Event.Kind.BLOCKING, contrast.from().minus(scene.interval())).stream()
                        .findFirst();
        boolean holderIsFree =
                rest < Contrast.FEWEST_SESSIONS || (blocking.isPresent() && storage < Contrast.FEWEST_SESSIONS);
        boolean queued = tables >= Math.max(Contrast.FEWEST_SESSIONS, rest)
                || (holderIsFree
                        && rows + tables >= Math.max(Contrast.FEWEST_SESSIONS, (blocking.isPresent() ? 1 : 5) * rest));
        if (!queued) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.LOCK_WAIT,
                Explanation.Blame.SERVER,
                contrast.waiting("locks", Wait.LOCK, Wait.ROW_LOCK)
                        + blocking.map(event -> " " + event.text()).orElse(""),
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
}
