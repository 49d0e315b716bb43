package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** A two-phase commit whose second phase does not come. */
public final class PreparedTransaction implements Fault {
    @Override
    public Map<String, String> settings() {
        return Map.of("max_prepared_transactions", "2");
    }

    @Override
    public Optional<String> intrusion() {
        return Optional.of("leaves a prepared transaction, which would outlive pgsoak");
    }

    @Override
    public Injection prepare(FaultTarget target) {
        BackgroundLoad.churn(target);
        return () -> {
            target.execute("BEGIN", "SELECT pg_current_xact_id()", "PREPARE TRANSACTION 'tx1'");
            return () -> target.execute("ROLLBACK PREPARED 'tx1'");
        };
    }
}
