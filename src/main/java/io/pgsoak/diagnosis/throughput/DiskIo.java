package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Optional;

/** Sessions wait for tables and indexes to be read or written. */
final class DiskIo {
    private DiskIo() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        if (!comparison.isLedBy(0.5, WaitKind.READ, WaitKind.WRITE, WaitKind.WAL)) {
            return Optional.empty();
        }
        boolean reading = comparison.extra(WaitKind.READ) > comparison.extra(WaitKind.WRITE);
        return Optional.of(new Explanation(
                Cause.DISK_IO,
                Explanation.Blame.UNSURE,
                comparison.waiting("the disk", WaitKind.READ, WaitKind.WRITE, WaitKind.WAL)
                        + latency(comparison, reading ? "read" : "write"),
                "Look for other users of the disk, and for a volume that has run out of burst credits. "
                        + (reading
                                ? "More memory spares reads."
                                : "A higher " + comparison.context().settings().now("bgwriter_lru_maxpages")
                                        + " takes writes off the sessions.")));
    }

    /** A sentence on the device's latency, with a space before it, if that is known. */
    static String latency(SlowPeriodComparison comparison, String direction) {
        SeriesKey latency = Metric.DISK_LATENCY_SECONDS.of(direction);
        if (!comparison.slow().has(latency)) {
            return "";
        }
        return " A " + direction + " took "
                + Format.millis(1000 * comparison.slow().mean(latency))
                + (comparison.usual().has(latency)
                        ? comparison.against(
                                Format.millis(1000 * comparison.usual().mean(latency)))
                        : "")
                + ", and the disk was busy "
                + Format.percent(Math.min(1, comparison.slow().mean(Metric.DISK_BUSY_SECONDS.of()))) + " of the time.";
    }
}
