package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;

/** Commits wait for the WAL to reach the disk. */
final class WalFlush {
    private WalFlush() {}

    static Optional<Explanation> explain(Contrast contrast) {
        if (!contrast.isLedBy(0.5, Wait.WAL)) {
            return Optional.empty();
        }
        return Optional.of(
                new Explanation(
                        Cause.WAL_FLUSH,
                        Explanation.Blame.UNSURE,
                        contrast.waiting("the WAL to be written", Wait.WAL) + DiskIo.latency(contrast, "write"),
                        "Measure the WAL's disk with pg_test_fsync, and give the WAL a faster one of its own."
                                + (contrast.scene()
                                                .settings()
                                                .text("synchronous_commit")
                                                .equals("off")
                                        ? " Raise "
                                                + contrast.scene().settings().now("wal_buffers") + "."
                                        : " synchronous_commit = off avoids the wait, and risks the last commits in a crash.")));
    }
}
