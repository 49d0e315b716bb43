package io.pgsoak.run.fault;

import java.util.Optional;

/** Nothing happens. The table that shows the faults of vacuum is updated all the same. */
public final class Nothing implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.churn(stage);
        return Injection.NOTHING;
    }
}
