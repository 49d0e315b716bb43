package io.pgsoak.run.fault;

import java.util.Optional;

/** An idle session holds the lock that vacuum needs. Writes go on, and it holds no snapshot. */
public final class ConflictingLock implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        String table = BackgroundLoad.churn(stage);
        return () -> stage.hold("BEGIN", "LOCK " + table + " IN SHARE UPDATE EXCLUSIVE MODE");
    }
}
