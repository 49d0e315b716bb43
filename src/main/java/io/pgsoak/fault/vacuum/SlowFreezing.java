package io.pgsoak.fault.vacuum;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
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
    public Injection prepare(Victim stage) {
        Background.useTransactionIds(stage);
        return () -> CostThrottling.throttle(stage);
    }
}
