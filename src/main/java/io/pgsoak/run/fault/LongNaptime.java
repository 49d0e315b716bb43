package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** Autovacuum looks for work once an hour. */
public final class LongNaptime implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's autovacuum_naptime");
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.churn(stage);
        return () -> stage.set(Map.of("autovacuum_naptime", "1h"));
    }
}
