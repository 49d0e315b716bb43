package io.pgsoak.run.fault;

import java.util.Optional;

/** A session that has taken a snapshot, and sits idle. */
public final class HeldSnapshot implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.churn(stage);
        return () -> stage.hold("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
    }
}
