package io.pgsoak.run.doctor;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Config;
import io.pgsoak.config.LoadConfig;
import io.pgsoak.load.Workloads;
import io.pgsoak.load.workload.Footprint;
import io.pgsoak.load.workload.Workload;
import io.pgsoak.sample.SamplerScheduler;
import io.pgsoak.sample.server.Samplers;
import io.pgsoak.sample.space.RelationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * What a run will ask of the server.
 *
 * @param clients 0, like the upkeep and the footprint, for a run that only watches
 * @param others the connections of the samplers, and the one that marks the data as in use
 * @param thinks whether the clients mostly wait for terminals that key in and think
 */
public record RunRequirements(int clients, int upkeep, int others, Footprint footprint, boolean thinks) {
    /** A guess, for a run that is flat out. */
    private static final double TPS_A_CLIENT = 500;

    /** The configured rate, or else a guess. */
    static double tps(LoadConfig load) {
        return requireNonNullElse(load.rate(), TPS_A_CLIENT * load.clients());
    }

    /** How long the load will last, by its duration or its transactions; the given time if it has no end. */
    public static Duration length(LoadConfig load, Duration endless) {
        Long transactions = load.transactions();
        return transactions == null
                ? requireNonNullElse(load.duration(), endless)
                : Duration.ofSeconds((long) Math.ceil(Math.min(1e10, transactions.doubleValue() / tps(load))));
    }

    static RunRequirements of(Config config, Optional<Workload> workload) {
        int samplers = SamplerScheduler.connections(Samplers.all(config, RelationRegistry.Earlier.NONE, List.of()));
        if (workload.isEmpty()) {
            return new RunRequirements(0, 0, samplers, Footprint.UNKNOWN, false);
        }
        LoadConfig.Terminals terminals = config.load().terminals();
        return new RunRequirements(
                config.load().clients(),
                Workloads.moreConnections(config, workload.get()),
                samplers + 1,
                workload.get().schema().rows().footprint(),
                terminals != null && terminals.think());
    }

    boolean hasWarehouses() {
        return footprint.unit().equals("warehouse");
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
        return footprint.units() * footprint.bytesEach();
    }
}
