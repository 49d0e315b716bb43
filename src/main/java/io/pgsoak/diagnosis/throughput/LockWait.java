package io.pgsoak.diagnosis.throughput;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.pgsoak.diagnosis.detect.CauseContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RecentSeries;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.RowQueue;
import io.pgsoak.model.SqlText;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Sessions queue for a lock whose holder is not itself waiting for the disk or a processor. */
final class LockWait {
    private LockWait() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        CauseContext context = comparison.context();
        double rows = comparison.extra(WaitKind.ROW_LOCK);
        double tables = comparison.extra(WaitKind.LOCK);
        double storage = comparison.extra(WaitKind.WAL, WaitKind.READ, WaitKind.WRITE);
        double rest = comparison.extraAtTheHead() - tables;
        List<Event> blockers =
                context.recent().events(Event.Kind.BLOCKING, comparison.from().minus(context.interval()));
        Optional<Event> blocking = blockers.stream().findFirst();
        boolean holderIsFree =
                rest < comparison.minSessions() || (blocking.isPresent() && storage < comparison.minSessions());
        boolean queued = tables >= Math.max(comparison.minSessions(), rest)
                || (holderIsFree
                        && rows + tables >= Math.max(comparison.minSessions(), (blocking.isPresent() ? 1 : 5) * rest));
        if (!queued) {
            return Optional.empty();
        }
        String waiting = comparison.waiting("locks", WaitKind.LOCK, WaitKind.ROW_LOCK);
        return (tables > rows ? blocking.flatMap(event -> ofVacuum(event, waiting)) : hotRow(comparison))
                .or(() -> Optional.of(new Explanation(
                        Cause.LOCK_WAIT,
                        Explanation.Blame.SERVER,
                        waiting + blockers(blockers, context),
                        (tables > rows
                                        ? "Give DDL a lock_timeout, so that no queue forms behind it."
                                        : "Keep transactions that lock rows short, and set "
                                                + context.settings().now("idle_in_transaction_session_timeout") + ".")
                                + blocking.map(event -> event.figures()
                                                .getOrDefault("pid", 0.0)
                                                .longValue())
                                        .filter(pid -> pid > 0)
                                        .map(pid -> " If the blocker is still there: SELECT pg_terminate_backend(" + pid
                                                + ");")
                                        .orElse(""))));
    }

    /** Other vacuums give way to whoever waits for them. */
    private static Optional<Explanation> ofVacuum(Event blocking, String waiting) {
        if (blocking.figures().containsKey(Event.TRUNCATING)) {
            return Optional.of(new Explanation(
                    Cause.VACUUM_TRUNCATE,
                    Explanation.Blame.SERVER,
                    waiting
                            + " A vacuum is cutting empty pages off a table, under ACCESS EXCLUSIVE, which standbys replay too. "
                            + blocking.text(),
                    "Set the table's vacuum_truncate = off, so that it keeps such pages for new rows."));
        }
        return Optional.of(new Explanation(
                        Cause.FREEZE_BLOCKS_DDL,
                        Explanation.Blame.SERVER,
                        waiting
                                + " A vacuum to prevent wraparound does not give way to DDL, and all others queue behind that. "
                                + blocking.text(),
                        "Cancel the DDL, and give it a lock_timeout. Leave the vacuum, which would only begin again."))
                .filter(unused -> blocking.figures().containsKey(Event.FREEZING));
    }

    private static Optional<Explanation> hotRow(SlowPeriodComparison comparison) {
        return comparison
                .context()
                .recent()
                .fact(RowQueue.class)
                .filter(seen -> !seen.at().isBefore(comparison.from()))
                .map(RecentHistory.Seen::fact)
                .filter(queue -> queue.moves() && comparison.context().tick().transactions() > 0)
                .map(
                        queue -> new Explanation(
                                Cause.HOT_ROW,
                                Explanation.Blame.SERVER,
                                comparison.waiting("rows", WaitKind.ROW_LOCK) + " They take turns on "
                                        + (queue.rows() == 1 ? "one row" : queue.rows() + " rows")
                                        + (queue.table().isEmpty() ? "" : " of " + queue.table())
                                        + ", which serialises the load"
                                        + (queue.statement().isEmpty()
                                                ? "."
                                                : ", in " + SqlText.quote(queue.statement()) + "."),
                                "Spread the row over many and sum them, or update it last in its transaction and commit at once. More clients only lengthen the queue."));
    }

    /** The one that blocked for longest, and the last if that is another. Takes their events, newest first. */
    private static String blockers(List<Event> events, CauseContext context) {
        if (events.isEmpty()) {
            return "";
        }
        // An event has no end, so a blocker gets the seconds until the next in which any session was blocked.
        RecentSeries blocked = context.series(Metric.SESSIONS_BLOCKED.of());
        Multiset<String> seconds = HashMultiset.create();
        Instant until = context.now();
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
                        : " That lasted about " + Format.seconds(seconds.count(longest.subject()) + 1)
                                + ". The last blocker was " + last.subject() + ".");
    }
}
