package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Clients queue in a pooler for a session. */
final class PoolWait {
    private PoolWait() {}

    /** They also queue behind any slow server. Here the server has no more to do than usual, so the pooler holds them. */
    static Optional<Explanation> explainStarved(SlowPeriodComparison comparison) {
        return comparison.seesWaits() && comparison.extra(WaitKind.values()) < comparison.minSessions()
                ? explain(
                        comparison,
                        " The server had little to do.",
                        "See whether the pooler is paused, cannot log in, or has lent its sessions to idle transactions.")
                : Optional.empty();
    }

    /** For when nothing on the server explains why its sessions are all taken. */
    static Optional<Explanation> explainFull(SlowPeriodComparison comparison) {
        return explain(
                comparison,
                "",
                "Raise the pooler's default_pool_size, or see what holds its sessions, in SHOW SERVERS.");
    }

    private static Optional<Explanation> explain(SlowPeriodComparison comparison, String more, String advice) {
        AggregateInterval slow = comparison.slow();
        ToDoubleFunction<SeriesKey> usual =
                key -> comparison.usual().weight(key) > 0 ? comparison.usual().mean(key) : 0;
        ToDoubleFunction<SeriesKey> extra = key -> slow.mean(key) - usual.applyAsDouble(key);
        return slow.keys(Metric.POOL_WAITING_CLIENTS).stream()
                .max(Comparator.comparingDouble(extra))
                .filter(key -> extra.applyAsDouble(key) >= comparison.minSessions())
                .map(key -> new Explanation(
                        Cause.POOL_WAIT,
                        Explanation.Blame.SERVER,
                        "On average " + Format.count(SlowPeriodComparison.tenths(slow.mean(key)), "client")
                                + " waited for a session in the pooler at " + key.subject()
                                + comparison.against(
                                        Format.number(SlowPeriodComparison.tenths(usual.applyAsDouble(key))))
                                + "."
                                + more,
                        advice));
    }
}
