package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import java.util.Optional;

/** Commits wait for the WAL to reach the disk. */
final class WalFlush {
    private WalFlush() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        if (!comparison.isLedBy(0.5, WaitKind.WAL)) {
            return Optional.empty();
        }
        return Optional.of(
                new Explanation(
                        Cause.WAL_FLUSH,
                        Explanation.Blame.UNSURE,
                        comparison.waiting("the WAL to be written", WaitKind.WAL) + DiskIo.latency(comparison, "write"),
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
}
