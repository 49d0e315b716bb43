package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** Autovacuum is turned off for the whole server. */
public final class AutovacuumOff implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's autovacuum setting");
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.churn(stage);
        return () -> stage.set(Map.of("autovacuum", "off"));
    }
}
