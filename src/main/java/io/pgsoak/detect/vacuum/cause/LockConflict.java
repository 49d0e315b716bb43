package io.pgsoak.detect.vacuum.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Scene;
import io.pgsoak.model.Event;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;
import java.util.stream.IntStream;

/** A lock keeps autovacuum from the table, or locks that come and go keep cancelling it. */
final class LockConflict {
    private static final int FEWEST_CANCELLED = 2;

    private LockConflict() {}

    static Optional<Explanation> explain(Backlog backlog) {
        if (backlog.sign() == Backlog.Sign.UNTRIGGERED || backlog.sign() == Backlog.Sign.FUTILE) {
            return Optional.empty();
        }
        String lock = backlog.state().lock();
        double locked = backlog.mean(Metric.VACUUM_LOCKED_OUT);
        if (locked >= 0.5) {
            return explanation(
                    (lock.isEmpty() ? "Sessions take locks on it" : lock) + ", and it was locked in "
                            + Words.percent(locked) + " of the samples. Autovacuum skips a table that it cannot lock.",
                    "End the transaction that holds the lock, and keep LOCK, ANALYZE and DDL on this table short.");
        }
        long cancelled =
                Math.max(backlog.events(Event.Kind.AUTOVACUUM_CANCELLED).size(), restarts(backlog));
        return cancelled < FEWEST_CANCELLED
                ? Optional.empty()
                : explanation(
                        Words.count(cancelled, "autovacuum") + " gave way to a lock in the last "
                                + Words.duration(backlog.span()) + "."
                                + (lock.isEmpty() ? "" : " At present " + lock + "."),
                        "Run LOCK, ANALYZE and DDL on this table less often, or vacuum it by hand, which does not give way.");
    }

    /** Where there is no log: how often a vacuum was younger than the one before, with none having finished. */
    private static long restarts(Backlog backlog) {
        Scene scene = backlog.scene();
        if (scene.series(Metric.AUTOVACUUMS.of(backlog.table())).sum(backlog.from(), scene.now()) > 0) {
            return 0;
        }
        double[] ages =
                scene.series(Metric.VACUUM_ELAPSED_SECONDS.of(backlog.table())).between(backlog.from(), scene.now());
        double step = (double) scene.interval().toSeconds() / 2;
        return IntStream.range(1, ages.length)
                .filter(i -> ages[i] < ages[i - 1] + step)
                .count();
    }

    private static Optional<Explanation> explanation(String evidence, String advice) {
        return Optional.of(new Explanation(Cause.LOCK_CONFLICT, Explanation.Blame.TABLE, evidence, advice));
    }
}
