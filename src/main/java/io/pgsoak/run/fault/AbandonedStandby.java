package io.pgsoak.run.fault;

import io.pgsoak.postgres.server.PrivateServer;
import java.util.Map;
import java.util.Optional;

/** A standby that sent feedback through a slot is shut down, and the slot keeps its last {@code xmin}. */
public final class AbandonedStandby implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("starts a standby");
    }

    @Override
    public Injection prepare(FaultTarget target) throws InterruptedException {
        target.execute("SELECT pg_create_physical_replication_slot('slot1', true)");
        PrivateServer standby =
                target.sandbox().standby(Map.of("primary_slot_name", "slot1", "hot_standby_feedback", "on"));
        target.await("the standby sends feedback", "SELECT FROM pg_replication_slots WHERE xmin IS NOT NULL");
        BackgroundLoad.churn(target);
        return () -> {
            standby.close();
            target.await("the slot is inactive", "SELECT FROM pg_replication_slots WHERE NOT active");
            return () -> target.execute("SELECT pg_drop_replication_slot('slot1')");
        };
    }
}
