package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.ServerSettings;
import java.util.Optional;

/** The causes that lie in waiting for storage: a disk, or a standby's. */
final class StorageCauses {
    private static final double MIN_RISE = 2;
    private static final double MIN_READS = 0.5;

    private StorageCauses() {}

    /** Commits wait for a synchronous standby. */
    static Optional<Explanation> syncReplication(SlowPeriodComparison comparison) {
        if (!comparison.isLedBy(0.4, WaitKind.STANDBY)) {
            return Optional.empty();
        }
        ServerSettings settings = comparison.context().settings();
        return Optional.of(new Explanation(
                Cause.SYNC_REPLICATION,
                Explanation.Blame.SERVER,
                comparison.waiting("a standby to confirm their commits", WaitKind.STANDBY),
                "Look at the standby and the network to it, in pg_stat_replication. With ANY 1 of two standbys in "
                        + settings.now("synchronous_standby_names") + ", one may stall."));
    }

    /** The database has grown out of the cache, so that transactions read what they used to find there. */
    static Optional<Explanation> cacheOutgrown(SlowPeriodComparison comparison) {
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

    /** Commits wait for the WAL to reach the disk. */
    static Optional<Explanation> walFlush(SlowPeriodComparison comparison) {
        if (!comparison.isLedBy(0.5, WaitKind.WAL)) {
            return Optional.empty();
        }
        return Optional.of(
                new Explanation(
                        Cause.WAL_FLUSH,
                        Explanation.Blame.UNSURE,
                        comparison.waiting("the WAL to be written", WaitKind.WAL) + latency(comparison, "write"),
                        "Measure the WAL's disk with pg_test_fsync, and give the WAL a faster one of its own."
                                + (comparison
                                                .context()
                                                .settings()
                                                .text("synchronous_commit")
                                                .equals("off")
                                        ? " Raise "
                                                + comparison
                                                        .context()
                                                        .settings()
                                                        .now("wal_buffers") + "."
                                        : " synchronous_commit = off avoids the wait, and risks the last commits in a crash.")));
    }

    /** Sessions wait for tables and indexes to be read or written. */
    static Optional<Explanation> diskIo(SlowPeriodComparison comparison) {
        if (comparison.isLedBy(0.5, WaitKind.TEMPORARY_FILE)) {
            return Optional.of(new Explanation(
                    Cause.DISK_IO,
                    Explanation.Blame.UNSURE,
                    comparison.waiting("temporary files", WaitKind.TEMPORARY_FILE),
                    "Sorts and hashes do not fit in "
                            + comparison.context().settings().now("work_mem")
                            + ". Raise it for the statements that write them."));
        }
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
    private static String latency(SlowPeriodComparison comparison, String direction) {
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
