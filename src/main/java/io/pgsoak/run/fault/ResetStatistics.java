package io.pgsoak.run.fault;

import java.util.Optional;

/** The counters of the database and of the server go back to zero. There is nothing to undo. */
public final class ResetStatistics implements Fault {
    @Override
    public Optional<String> intrusion() {
        return Optional.of("resets the server's statistics");
    }

    @Override
    public Injection prepare(FaultTarget stage) {
        BackgroundLoad.churn(stage);
        return () -> {
            stage.execute("SELECT pg_stat_reset()", """
                    SELECT pg_stat_reset_shared(target)
                    FROM (VALUES ('bgwriter', 13), ('archiver', 13), ('wal', 14), ('io', 16), ('checkpointer', 17)) shared (target, since)
                    WHERE current_setting('server_version_num')::int / 10000 >= since""");
            return () -> {};
        };
    }
}
