package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** Autovacuum gets a thousandth of its usual budget. */
public final class CostThrottling implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's autovacuum_vacuum_cost_limit");
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.churn(stage);
        return () -> throttle(stage);
    }

    static Undo throttle(FaultTarget stage) throws InterruptedException {
        Undo settings =
                stage.set(Map.of("autovacuum_vacuum_cost_limit", "10", "autovacuum_vacuum_cost_delay", "100ms"));
        return () -> {
            settings.undo();
            stage.restartVacuums();
        };
    }
}
