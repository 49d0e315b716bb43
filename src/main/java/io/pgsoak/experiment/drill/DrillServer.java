package io.pgsoak.experiment.drill;

import io.pgsoak.config.Config;
import io.pgsoak.postgres.server.PgbenchProcess;
import io.pgsoak.run.fault.FaultTarget;
import org.jspecify.annotations.Nullable;

/**
 * The server of one drill. Closing it leaves nothing of the drill there.
 *
 * @param config the settings of the soak. Nothing in them depends on the fault
 */
record DrillServer(
        Config config, FaultTarget target, @Nullable PgbenchProcess pgbench, Runnable removal)
        implements AutoCloseable {

    /** Throws if load that is not the soak's own has failed. */
    void requireRunning() throws InterruptedException {
        target.requireRunning();
        if (pgbench != null) {
            pgbench.requireRunning();
        }
    }

    @Override
    public void close() {
        try {
            target.close();
            if (pgbench != null) {
                pgbench.close();
            }
        } finally {
            removal.run();
        }
    }
}
