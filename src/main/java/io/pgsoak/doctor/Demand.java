package io.pgsoak.doctor;

import io.pgsoak.config.Config;
import io.pgsoak.sample.Samplers;
import io.pgsoak.sample.Sampling;
import io.pgsoak.sample.space.Inventory;
import io.pgsoak.workload.Workload;
import java.util.Optional;

/**
 * What a run will ask of the server.
 *
 * @param clients 0, like the upkeep and the warehouses, for a run that only watches
 * @param others the connections of the samplers, and the one that marks the data as in use
 */
record Demand(int clients, int upkeep, int others, int warehouses, boolean grows) {
    private static final double WAREHOUSE_BYTES = 100e6;

    static Demand of(Config config, Optional<Workload> workload) {
        int samplers = Sampling.connections(Samplers.all(config, Inventory.Split.NONE));
        if (workload.isEmpty()) {
            return new Demand(0, 0, samplers, 0, false);
        }
        int clients = config.load().clients();
        int upkeep = workload.get().mix(0, clients).upkeep().size();
        int warehouses = (int) config.workload().whole("warehouses", 1, Integer.MAX_VALUE);
        return new Demand(clients, upkeep, samplers + 1, warehouses, upkeep == 0);
    }

    boolean onlyWatches() {
        return clients == 0;
    }

    int connections() {
        return clients + upkeep + others;
    }

    /** With fewer, some of the load could never run, or nothing could be measured. */
    int fewestConnections() {
        return onlyWatches() ? 1 : clients + upkeep + 2;
    }

    double dataBytes() {
        return warehouses * WAREHOUSE_BYTES;
    }
}
