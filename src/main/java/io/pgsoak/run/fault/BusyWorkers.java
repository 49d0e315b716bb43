package io.pgsoak.run.fault;

import java.util.Map;
import java.util.Optional;

/** The only autovacuum worker is taken up by a slow vacuum of another table. */
public final class BusyWorkers implements Fault {
    @Override
    public Map<String, String> settings() {
        return Map.of("autovacuum_max_workers", "1");
    }

    @Override
    public Optional<String> intrusion() {
        return Optional.of("needs a server that was started with one autovacuum worker");
    }

    @Override
    public Injection prepare(FaultTarget target) {
        BackgroundLoad.churn(target);
        // Many pages, so that its vacuum takes minutes, but too few rows for it to count as behind itself.
        String decoy = target.table("documents");
        target.execute("CREATE TABLE " + decoy + " WITH (fillfactor = 10) AS SELECT generate_series(1, 24000) AS id");
        target.execute("VACUUM ANALYZE " + decoy);
        return () -> {
            Undo limit = target.setOption(decoy, "autovacuum_vacuum_cost_limit", "1");
            Undo delay = target.setOption(decoy, "autovacuum_vacuum_cost_delay", "100");
            target.execute("DELETE FROM " + decoy + " WHERE id % 3 = 0");
            return () -> {
                // Each waits for the vacuum's lock, at which the server cancels that vacuum.
                delay.undo();
                limit.undo();
            };
        };
    }
}
