package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;

/** Sessions wait for tables and indexes to be read or written. */
final class DiskIo {
    private DiskIo() {}

    static Optional<Explanation> explain(Contrast contrast) {
        if (!contrast.isLedBy(0.5, Wait.READ, Wait.WRITE, Wait.WAL)) {
            return Optional.empty();
        }
        boolean reading = contrast.extra(Wait.READ) > contrast.extra(Wait.WRITE);
        return Optional.of(new Explanation(
                Cause.DISK_IO,
                Explanation.Blame.UNSURE,
                contrast.waiting("the disk", Wait.READ, Wait.WRITE, Wait.WAL)
                        + latency(contrast, reading ? "read" : "write"),
                "Look for other users of the disk, and for a volume that has run out of burst credits. "
                        + (reading
                                ? "More memory spares reads."
                                : "A higher " + contrast.scene().settings().now("bgwriter_lru_maxpages")
                                        + " takes writes off the sessions.")));
    }

    /** A sentence on the device's latency, with a space before it, if that is known. */
    static String latency(Contrast contrast, String direction) {
        SeriesKey latency = Metric.DISK_LATENCY_SECONDS.of(direction);
        if (!contrast.slow().has(latency)) {
            return "";
        }
        return " A " + direction + " took "
                + Words.millis(1000 * contrast.slow().mean(latency))
                + (contrast.usual().has(latency)
                        ? contrast.against(Words.millis(1000 * contrast.usual().mean(latency)))
                        : "")
                + ", and the disk was busy "
                + Words.percent(Math.min(1, contrast.slow().mean(Metric.DISK_BUSY_SECONDS.of()))) + " of the time.";
    }
}
