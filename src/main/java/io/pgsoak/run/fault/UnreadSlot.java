package io.pgsoak.run.fault;

import java.util.Optional;

/** A replication slot that reserves WAL, and that nobody reads. */
public final class UnreadSlot implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("leaves a replication slot, which would outlive pgsoak");
    }

    @Override
    public Injection prepare(FaultTarget target) {
        BackgroundLoad.writeWal(target);
        return () -> {
            target.execute("SELECT pg_create_physical_replication_slot('slot1', true)");
            return () -> target.execute("SELECT pg_drop_replication_slot('slot1')");
        };
    }
}
