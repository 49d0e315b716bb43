package io.pgsoak.drill.site;

import io.pgsoak.config.Config;
import io.pgsoak.fault.Victim;
import io.pgsoak.server.Pgbench;
import org.jspecify.annotations.Nullable;

/** The server of one drill. Closing it leaves nothing of the drill there. */
public final class Venue implements AutoCloseable {
    private final Config config;
    private final Victim stage;
    private final @Nullable Pgbench pgbench;
    private final Runnable removal;

    Venue(Config config, Victim stage, @Nullable Pgbench pgbench, Runnable removal) {
        this.config = config;
        this.stage = stage;
        this.pgbench = pgbench;
        this.removal = removal;
    }

    /** The settings of the soak. Nothing in them depends on the fault. */
    public Config config() {
        return config;
    }

    public Victim stage() {
        return stage;
    }

    /** Throws if load that is not the soak's own has failed. */
    public void requireRunning() throws InterruptedException {
        stage.requireRunning();
        if (pgbench != null) {
            pgbench.requireRunning();
        }
    }

    @Override
    public void close() {
        try {
            stage.close();
            if (pgbench != null) {
                pgbench.close();
            }
        } finally {
            removal.run();
        }
    }
}
