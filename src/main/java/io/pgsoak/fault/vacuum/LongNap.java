package io.pgsoak.fault.vacuum;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Map;
import java.util.Optional;

/** Autovacuum looks for work once an hour. */
public final class LongNap implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("changes the server's autovacuum_naptime");
    }

    @Override
    public Injection prepare(Victim stage) {
        Background.churn(stage);
        return () -> stage.set(Map.of("autovacuum_naptime", "1h"));
    }
}
