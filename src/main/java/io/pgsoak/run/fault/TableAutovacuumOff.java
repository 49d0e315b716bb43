package io.pgsoak.run.fault;

import java.util.Optional;

/** Autovacuum is turned off for one busy table. */
public final class TableAutovacuumOff implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        String table = BackgroundLoad.churn(stage);
        return () -> stage.setOption(table, "autovacuum_enabled", "off");
    }
}
