package io.pgsoak.fault.vacuum;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Optional;

/** A busy table is not due for vacuum until it has fifty dead rows for each live one. */
public final class HighThreshold implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(Victim stage) {
        String table = Background.churn(stage);
        return () -> stage.setOption(table, "autovacuum_vacuum_scale_factor", "50");
    }
}
