package io.pgsoak.run.fault;

import io.pgsoak.postgres.server.PrivateServer;
import java.util.Map;
import java.util.Optional;

/** The synchronous standby stops answering, so that no commit returns. */
public final class StalledStandby implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("starts a synchronous standby");
    }

    @Override
    public Injection prepare(FaultTarget target) throws InterruptedException {
        PrivateServer standby = target.sandbox().standby(Map.of());
        target.set(Map.of("synchronous_standby_names", "*"));
        target.await("the standby is synchronous", "SELECT FROM pg_stat_replication WHERE sync_state = 'sync'");
        return () -> {
            standby.freeze();
            return standby::thaw;
        };
    }
}
