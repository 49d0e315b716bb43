package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Optional;
import java.util.stream.Stream;

/** Each transaction reads more pages than it did, and bloat has grown meanwhile. */
final class BloatCause {
    private static final double MIN_RISE = 0.15;

    private BloatCause() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        SeriesKey[] pages = {Metric.BUFFER_HITS.of(), Metric.BUFFER_READS.of()};
        SeriesKey bloat = Metric.BLOAT_GROWTH_BYTES.of();
        SeriesKey live = Metric.LIVE_GROWTH_BYTES.of();
        AggregateInterval usual = comparison.usual();
        AggregateInterval slow = comparison.slow();
        double grown = slow.mean(bloat) - usual.mean(bloat);
        boolean behind =
                Stream.of(AlertName.HORIZON_HELD, AlertName.VACUUM_BEHIND).anyMatch(comparison.context()::isFiring);
        boolean bloatGrew = grown
                > Math.max(
                        slow.mean(live) - usual.mean(live),
                        behind ? 0 : 0.1 * usual.mean(Metric.DATABASE_SIZE_BYTES.of()));
        double least = 1 + Math.max(MIN_RISE, comparison.fall() / 2);
        double workRatio = comparison.costRatio(Metric.HOST_CPU_SECONDS.of("postgres"));
        boolean moreCostly = comparison.costRatio(pages) >= least
                || (behind && workRatio >= least && !HostCpu.areSlower(comparison));
        // When little gets done, vacuum's own pages are shared among few transactions.
        boolean working =
                !comparison.seesWaits() || comparison.isLedBy(0.4, WaitKind.WORK, WaitKind.LWLOCK, WaitKind.READ);
        if (!bloatGrew || !moreCostly || !working) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.BLOAT,
                Explanation.Blame.SERVER,
                "A transaction now takes " + Format.number(SlowPeriodComparison.cost(slow, pages)) + " pages, against "
                        + Format.number(SlowPeriodComparison.cost(usual, pages))
                        + (workRatio >= least
                                ? ", and " + Format.number(SlowPeriodComparison.tenths(workRatio)) + " times the CPU"
                                : "")
                        + ". Bloat has grown by " + Format.bytes(grown) + ".",
                "Let vacuum keep up, and rebuild the relations that have most bloat."));
    }
}
