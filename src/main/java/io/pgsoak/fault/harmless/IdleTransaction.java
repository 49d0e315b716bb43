package io.pgsoak.fault.harmless;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Optional;

/** A session is idle in a transaction that has neither a snapshot nor an id. */
public final class IdleTransaction implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(Victim stage) {
        Background.churn(stage);
        return () -> stage.hold("BEGIN");
    }
}
