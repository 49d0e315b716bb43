package io.pgsoak.fault.harmless;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Optional;

/** Nothing happens. The table that shows the faults of vacuum is updated all the same. */
public final class Nothing implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(Victim stage) {
        Background.churn(stage);
        return Injection.NOTHING;
    }
}
