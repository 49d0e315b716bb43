package io.pgsoak.experiment;

import static java.util.Objects.requireNonNull;

import io.pgsoak.diagnosis.throughput.ThroughputCauses;
import io.pgsoak.model.Format;
import io.pgsoak.report.Summary;
import java.util.Optional;

/** Says why the last of some repeats was slower than the first, from what a transaction cost in each. */
final class SlowdownCause {
    /** A smaller change is not worth a sentence. */
    private static final double MIN_CHANGE = 1.1;

    private static final double MIN_SLOWDOWN = 1.05;
    private static final double MIN_MISSES = 0.5;
    /** The share of the extra time that makes reading the cause. */
    private static final double LEADS = 0.4;

    /**
     * What a transaction cost in one run.
     *
     * @param misses the pages that were not in {@code shared_buffers}
     * @param reading the share of the sessions' time in which they waited for those
     */
    record Cost(double tps, double pages, double misses, double reading) {
        static Optional<Cost> of(Summary run) {
            Double pages = run.perTransaction().buffers();
            Double misses = run.perTransaction().bufferReads();
            return pages == null || misses == null
                    ? Optional.empty()
                    : Optional.of(new Cost(
                            requireNonNull(run.throughput().tps()),
                            pages,
                            misses,
                            run.waits().stream()
                                    .filter(wait -> ThroughputCauses.isRead(wait.name()))
                                    .mapToDouble(Summary.Wait::share)
                                    .sum()));
        }
    }

    private SlowdownCause() {}

    /** Sentences with a space before them; none if nothing has changed. */
    static String explain(Cost first, Cost last) {
        boolean slower = first.tps > MIN_SLOWDOWN * last.tps;
        boolean missesMore = last.misses > Math.max(MIN_MISSES, MIN_CHANGE * first.misses);
        if (!slower && !missesMore) {
            return "";
        }
        String facts =
                " A transaction took " + Format.number(last.pages) + " pages against " + Format.number(first.pages)
                        + ", and missed shared_buffers for " + Format.number(last.misses) + " against "
                        + Format.number(first.misses)
                        + ". Sessions waited for reads " + Format.percent(last.reading) + " of their time, against "
                        + Format.percent(first.reading) + ".";
        if (!slower) {
            return facts;
        }
        double ofExtraTime = (last.reading / last.tps - first.reading / first.tps) / (1 / last.tps - 1 / first.tps);
        if (ofExtraTime >= LEADS && last.reading > first.reading) {
            return facts + " Reads are " + Format.percent(Math.min(1, ofExtraTime)) + " of the extra time"
                    + (missesMore
                            ? ": the data has outgrown the cache. Add memory, or keep less data in use."
                            : ", though it missed no more pages: the page cache holds less of the data, or the disk was slower.");
        }
        return facts
                + (last.pages > MIN_CHANGE * first.pages
                        ? " So each does more work on the larger tables."
                        : " Neither explains the loss, so look at the checkpoints, and at other work on the host.");
    }
}
