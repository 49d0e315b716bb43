package io.pgsoak.fault.horizon;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Optional;

/** A session that has taken a snapshot, and sits idle. */
public final class HeldSnapshot implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(Victim stage) {
        Background.churn(stage);
        return () -> stage.hold("BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT 1");
    }
}
