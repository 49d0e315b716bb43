package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.ServerSettings;
import java.util.Optional;

/** Commits wait for a synchronous standby. */
final class SyncReplication {
    private SyncReplication() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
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
}
