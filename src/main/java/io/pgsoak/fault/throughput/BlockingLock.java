package io.pgsoak.fault.throughput;

import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Optional;

/** A session locks the table that the load needs most, as a careless migration does. */
public final class BlockingLock implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(Victim stage) {
        return () -> stage.hold("BEGIN", "LOCK " + stage.busiestTable() + " IN ACCESS EXCLUSIVE MODE");
    }
}
