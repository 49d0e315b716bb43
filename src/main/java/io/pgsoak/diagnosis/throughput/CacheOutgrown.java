package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ServerSettings;
import java.util.Optional;

/** The database has grown out of the cache, so that transactions read what they used to find there. */
final class CacheOutgrown {
    private static final double MIN_RISE = 2;
    private static final double MIN_READS = 0.5;

    private CacheOutgrown() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        SeriesKey reads = Metric.BUFFER_READS.of();
        SeriesKey size = Metric.DATABASE_SIZE_BYTES.of();
        ServerSettings settings = comparison.context().settings();
        double bytes = comparison.slow().mean(size);
        boolean outgrown = bytes > Math.max(1.05 * comparison.usual().mean(size), settings.number("shared_buffers", 0));
        boolean reading = !comparison.seesWaits() || comparison.isLedBy(0.4, WaitKind.READ, WaitKind.WRITE);
        if (!outgrown
                || !reading
                || !(comparison.costRatio(reads) >= MIN_RISE)
                || SlowPeriodComparison.cost(comparison.slow(), reads) < MIN_READS) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.CACHE_OUTGROWN,
                Explanation.Blame.SERVER,
                "A transaction now misses the cache for "
                        + Format.number(SlowPeriodComparison.cost(comparison.slow(), reads))
                        + " pages, against "
                        + Format.number(SlowPeriodComparison.cost(comparison.usual(), reads))
                        + ". The database has grown from "
                        + Format.bytes(comparison.usual().mean(size)) + " to " + Format.bytes(bytes) + ".",
                "Add memory and raise " + settings.now("shared_buffers") + ", or keep less data in use."));
    }
}
