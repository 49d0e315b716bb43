package io.pgsoak.run.fault;

import java.util.Optional;

/** A busy table is not due for vacuum until it has fifty dead rows for each live one. */
public final class HighThreshold implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        String table = BackgroundLoad.churn(stage);
        return () -> stage.setOption(table, "autovacuum_vacuum_scale_factor", "50");
    }
}
