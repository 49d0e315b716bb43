package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.fact.Settings;
import java.util.Optional;

/** The database has grown out of the cache, so that transactions read what they used to find there. */
final class CacheOutgrown {
    private static final double LEAST_RISE = 2;
    private static final double FEWEST_READS = 0.5;

    private CacheOutgrown() {}

    static Optional<Explanation> explain(Contrast contrast) {
        SeriesKey reads = Metric.BUFFER_READS.of();
        SeriesKey size = Metric.DATABASE_SIZE_BYTES.of();
        Settings settings = contrast.scene().settings();
        double bytes = contrast.slow().mean(size);
        boolean outgrown = bytes > Math.max(1.05 * contrast.usual().mean(size), settings.number("shared_buffers", 0));
        boolean reading = !contrast.seesWaits() || contrast.isLedBy(0.4, Wait.READ, Wait.WRITE);
        if (!outgrown
                || !reading
                || !(contrast.costRatio(reads) >= LEAST_RISE)
                || Contrast.cost(contrast.slow(), reads) < FEWEST_READS) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.CACHE_OUTGROWN,
                Explanation.Blame.SERVER,
                "A transaction now misses the cache for " + Words.number(Contrast.cost(contrast.slow(), reads))
                        + " pages, against "
                        + Words.number(Contrast.cost(contrast.usual(), reads)) + ". The database has grown from "
                        + Words.bytes(contrast.usual().mean(size)) + " to " + Words.bytes(bytes) + ".",
                "Add memory and raise " + settings.now("shared_buffers") + ", or keep less data in use."));
    }
}
