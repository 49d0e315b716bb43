package io.pgsoak.run.drivers;

import io.pgsoak.config.ScaleConfig;
import io.pgsoak.model.Format;
import java.time.OffsetDateTime;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jdbi.v3.core.Handle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Counts the drivers before a run, and says what it is waiting for whenever that changes. */
final class DriverQuorum {
    private static final Logger LOG = LoggerFactory.getLogger(DriverQuorum.class);

    private final long job;
    private final ScaleConfig scale;
    private final Consumer<String> waiting;
    private final Set<String> loggedErrors = new HashSet<>();
    private int drivers = -1;
    private long connected;

    DriverQuorum(long job, ScaleConfig scale, Consumer<String> waiting) {
        this.job = job;
        this.scale = scale;
        this.waiting = waiting;
    }

    void take(Handle store) {
        Leases leases = new Leases(store, job);
        int fit = leases.census(store.select("SELECT clock_timestamp()")
                        .mapTo(OffsetDateTime.class)
                        .one())
                .drivers();
        connected = leases.open().stream().filter(Leases.Held::connected).count();
        if (fit != drivers && fit < scale.drivers()) {
            String line = "Waiting for drivers: " + fit + " of " + scale.drivers() + " are ready.";
            waiting.accept(line);
            LOG.info("{}{}", line, drivers < 0 ? " Start each with 'pgsoak driver' and the same store.url." : "");
        }
        drivers = fit;
        store
                .select("SELECT name || ' is not ready. ' || trouble FROM fleet_drivers WHERE trouble != ''")
                .mapTo(String.class)
                .list()
                .stream()
                .filter(loggedErrors::add)
                .forEach(trouble -> LOG.warn("The driver {}", Format.oneLine(trouble)));
    }

    boolean hasEnoughDrivers() {
        return drivers >= scale.drivers();
    }

    boolean isComplete() {
        return connected == scale.shares();
    }
}
