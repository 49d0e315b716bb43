package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** Tables are due for freezing every few seconds, and then autovacuum is throttled so that it cannot get round them. */
public final class SlowFreezing implements Fault {
    @Override
    public Map<String, String> settings() {
        return Map.of("autovacuum_freeze_max_age", "100000");
    }

    @Override
    public Optional<String> intrusion() {
        return Optional.of("needs a server that was started with the least autovacuum_freeze_max_age");
    }

    @Override
    public Injection prepare(FaultTarget target) {
        BackgroundLoad.useTransactionIds(target);
        return () -> Faults.throttle(target);
    }
}
