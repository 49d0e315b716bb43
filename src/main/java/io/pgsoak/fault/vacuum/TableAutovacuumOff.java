package io.pgsoak.fault.vacuum;

import io.pgsoak.fault.Background;
import io.pgsoak.fault.Fault;
import io.pgsoak.fault.Victim;
import java.util.Optional;

/** Autovacuum is turned off for one busy table. */
public final class TableAutovacuumOff implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.empty();
    }

    @Override
    public Injection prepare(Victim stage) {
        String table = Background.churn(stage);
        return () -> stage.setOption(table, "autovacuum_enabled", "off");
    }
}
