package io.pgsoak.run.fault;

import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** A logical slot whose consumer confirms all that there is, once a second. */
public final class LiveLogicalSlot implements Fault {
    @Override
    public Map<String, String> settings() {
        return Map.of("wal_level", "logical");
    }

    @Override
    public Optional<String> intrusion() {
        return Optional.of("leaves a replication slot, which would outlive pgsoak");
    }

    @Override
    public Injection prepare(FaultTarget target) {
        BackgroundLoad.churn(target);
        return () -> {
            target.execute("SELECT pg_create_logical_replication_slot('slot1', 'pgoutput')");
            PeriodicStatement consumer = target.repeat(
                    Duration.ofSeconds(1), turn -> "SELECT pg_replication_slot_advance('slot1', pg_current_wal_lsn())");
            return () -> {
                consumer.close();
                target.await("the slot is inactive", "SELECT FROM pg_replication_slots WHERE NOT active");
                target.execute("SELECT pg_drop_replication_slot('slot1')");
            };
        };
    }
}
