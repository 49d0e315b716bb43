package io.pgsoak.fault.vacuum;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Optional;

/** An idle session holds the lock that vacuum needs. Writes go on, and it holds no snapshot. */
public final class ConflictingLock implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(Victim stage) {
        String table = Background.churn(stage);
        return () -> stage.hold("BEGIN", "LOCK " + table + " IN SHARE UPDATE EXCLUSIVE MODE");
    }
}
