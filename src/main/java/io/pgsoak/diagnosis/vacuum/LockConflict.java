package io.pgsoak.diagnosis.vacuum;

import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.util.Optional;
import java.util.stream.IntStream;

/** A lock keeps autovacuum from the table, or locks that come and go keep cancelling it. */
final class LockConflict {
    private static final int MIN_CANCELLED = 2;

    private LockConflict() {}

    static Optional<Explanation> explain(VacuumBacklog backlog) {
        if (backlog.sign() == VacuumBacklog.Sign.UNTRIGGERED || backlog.sign() == VacuumBacklog.Sign.NOTHING_REMOVED) {
            return Optional.empty();
        }
        String lock = backlog.state().lock();
        double locked = backlog.mean(Metric.VACUUM_LOCKED_OUT);
        if (locked >= 0.5) {
            return explanation(
                    (lock.isEmpty() ? "Sessions take locks on it" : lock) + ", and it was locked in "
                            + Format.percent(locked) + " of the samples. Autovacuum skips a table that it cannot lock.",
                    "End the transaction that holds the lock, and keep LOCK, ANALYZE and DDL on this table short.");
        }
        long cancelled =
                Math.max(backlog.events(Event.Kind.AUTOVACUUM_CANCELLED).size(), restarts(backlog));
        return cancelled < MIN_CANCELLED
                ? Optional.empty()
                : explanation(
                        Format.count(cancelled, "autovacuum") + " gave way to a lock in the last "
                                + Format.duration(backlog.span()) + "."
                                + (lock.isEmpty() ? "" : " At present " + lock + "."),
                        "Run LOCK, ANALYZE and DDL on this table less often, or vacuum it by hand, which does not give way.");
    }

    /** Where there is no log: how often a vacuum was younger than the one before, with none having finished. */
    private static long restarts(VacuumBacklog backlog) {
        DetectorContext context = backlog.context();
        if (context.series(Metric.AUTOVACUUMS.of(backlog.table())).sum(backlog.from(), context.now()) > 0) {
            return 0;
        }
        double[] ages = context.series(Metric.VACUUM_ELAPSED_SECONDS.of(backlog.table()))
                .between(backlog.from(), context.now());
        double step = (double) context.interval().toSeconds() / 2;
        return IntStream.range(1, ages.length)
                .filter(i -> ages[i] < ages[i - 1] + step)
                .count();
    }

    private static Optional<Explanation> explanation(String evidence, String advice) {
        return Optional.of(new Explanation(Cause.LOCK_CONFLICT, Explanation.Blame.TABLE, evidence, advice));
    }
}
