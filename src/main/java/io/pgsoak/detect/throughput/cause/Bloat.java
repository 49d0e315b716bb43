package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.history.Stretch;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;
import java.util.stream.Stream;

/** Each transaction wades through more pages than it did, and waste has grown meanwhile. */
final class Bloat {
    private static final double LEAST_RISE = 0.15;

    private Bloat() {}

    static Optional<Explanation> explain(Contrast contrast) {
        SeriesKey[] pages = {Metric.BUFFER_HITS.of(), Metric.BUFFER_READS.of()};
        SeriesKey bloat = Metric.BLOAT_GROWTH_BYTES.of();
        SeriesKey live = Metric.LIVE_GROWTH_BYTES.of();
        Stretch usual = contrast.usual();
        Stretch slow = contrast.slow();
        double grown = slow.mean(bloat) - usual.mean(bloat);
        boolean behind =
                Stream.of(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND).anyMatch(contrast.scene()::isFiring);
        boolean wasteGrew = grown
                > Math.max(
                        slow.mean(live) - usual.mean(live),
                        behind ? 0 : 0.1 * usual.mean(Metric.DATABASE_SIZE_BYTES.of()));
        double least = 1 + Math.max(LEAST_RISE, contrast.fall() / 2);
        double workRatio = contrast.costRatio(Metric.HOST_CPU_SECONDS.of("postgres"));
        boolean dearer =
                contrast.costRatio(pages) >= least || (behind && workRatio >= least && !HostCpu.areSlower(contrast));
        // When little gets done, vacuum's own pages are shared among few transactions.
        boolean working = !contrast.seesWaits() || contrast.isLedBy(0.4, Wait.WORK, Wait.READ);
        if (!wasteGrew || !dearer || !working) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.BLOAT,
                Explanation.Blame.SERVER,
                "A transaction now takes " + Words.number(Contrast.cost(slow, pages)) + " pages, against "
                        + Words.number(Contrast.cost(usual, pages))
                        + (workRatio >= least
                                ? ", and " + Words.number(Contrast.tenths(workRatio)) + " times the CPU"
                                : "")
                        + ". Bloat has grown by " + Words.bytes(grown) + ".",
                "Let vacuum keep up, and rebuild the relations that have most bloat."));
    }
}
