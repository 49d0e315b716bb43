package io.pgsoak.run.fault;

import java.util.Optional;

/** A session is idle in a transaction that has neither a snapshot nor an id. */
public final class IdleTransaction implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.churn(stage);
        return () -> stage.hold("BEGIN");
    }
}
