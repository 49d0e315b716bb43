package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.ToDoubleFunction;

/** Clients queue in a pooler for a session. */
final class PoolWait {
    private PoolWait() {}

    /** They also queue behind any slow server. Here the server has no more to do than usual, so the pooler holds them. */
    static Optional<Explanation> explainStarved(Contrast contrast) {
        return contrast.seesWaits() && contrast.extra(Wait.values()) < contrast.minSessions()
                ? explain(
                        contrast,
                        " The server had little to do.",
                        "See whether the pooler is paused, cannot log in, or has lent its sessions to idle transactions.")
                : Optional.empty();
    }

    /** For when nothing on the server explains why its sessions are all taken. */
    static Optional<Explanation> explainFull(Contrast contrast) {
        return explain(
                contrast, "", "Raise the pooler's default_pool_size, or see what holds its sessions, in SHOW SERVERS.");
    }

    private static Optional<Explanation> explain(Contrast contrast, String more, String advice) {
        Stretch slow = contrast.slow();
        ToDoubleFunction<SeriesKey> usual =
                key -> contrast.usual().weight(key) > 0 ? contrast.usual().mean(key) : 0;
        ToDoubleFunction<SeriesKey> extra = key -> slow.mean(key) - usual.applyAsDouble(key);
        return slow.keys(Metric.POOL_WAITING_CLIENTS).stream()
                .max(Comparator.comparingDouble(extra))
                .filter(key -> extra.applyAsDouble(key) >= contrast.minSessions())
                .map(key -> new Explanation(
                        Cause.POOL_WAIT,
                        Explanation.Blame.SERVER,
                        "On average " + Words.count(Contrast.tenths(slow.mean(key)), "client")
                                + " waited for a session in the pooler at " + key.subject()
                                + contrast.against(Words.number(Contrast.tenths(usual.applyAsDouble(key)))) + "."
                                + more,
                        advice));
    }
}
