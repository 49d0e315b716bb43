package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.fact.Settings;
import java.util.Optional;

/** Commits wait for a synchronous standby. */
final class SyncReplication {
    private SyncReplication() {}

    static Optional<Explanation> explain(Contrast contrast) {
        if (!contrast.isLedBy(0.4, Wait.STANDBY)) {
            return Optional.empty();
        }
        Settings settings = contrast.scene().settings();
        return Optional.of(new Explanation(
                Cause.SYNC_REPLICATION,
                Explanation.Blame.SERVER,
                contrast.waiting("a standby to confirm their commits", Wait.STANDBY),
                "Look at the standby and the network to it, in pg_stat_replication. With ANY 1 of two standbys in "
                        + settings.now("synchronous_standby_names") + ", one may stall."));
    }
}
