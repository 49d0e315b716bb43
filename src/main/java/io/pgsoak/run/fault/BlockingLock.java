package io.pgsoak.run.fault;

import java.util.Optional;

/** A session locks the table that the load needs most, as a careless migration does. */
public final class BlockingLock implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        return () -> stage.hold("BEGIN", "LOCK " + stage.busiestTable() + " IN ACCESS EXCLUSIVE MODE");
    }
}
