package io.pgsoak.fault.vacuum;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Map;
import java.util.Optional;

/** Autovacuum gets a thousandth of its usual budget. */
public final class CostThrottling implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's autovacuum_vacuum_cost_limit");
    }

    @Override
    public Injection prepare(Victim stage) {
        Background.churn(stage);
        return () -> throttle(stage);
    }

    static Undo throttle(Victim stage) throws InterruptedException {
        Undo settings =
                stage.set(Map.of("autovacuum_vacuum_cost_limit", "10", "autovacuum_vacuum_cost_delay", "100ms"));
        return () -> {
            settings.undo();
            stage.restartVacuums();
        };
    }
}
