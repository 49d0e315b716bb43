package io.pgsoak.run.fault;

import io.pgsoak.postgres.Database;
import io.pgsoak.postgres.server.PrivateServer;
import java.util.Map;
import java.util.Optional;

/** A snapshot on a standby, which its feedback makes the primary respect. */
public final class StandbyFeedback implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("starts a standby");
    }

    @Override
    public Injection prepare(FaultTarget target) throws InterruptedException {
        PrivateServer standby =
                target.sandbox().standby(Map.of("hot_standby_feedback", "on", "max_standby_streaming_delay", "-1"));
        BackgroundLoad.churn(target);
        return () -> target.hold(new Database(standby.address()), "BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
    }
}
