package io.pgsoak.sample;

import java.util.List;

/** Reads one aspect of the server. An instance serves one run, and is called by one thread at a time. */
interface Sampler {
    /** Names its frames in the store, so it may never change. */
    String name();

    void read(Probe probe, Readings readings);

    /** Every sampler that runs once in each {@code sampling.interval}. */
    static List<Sampler> all() {
        return List.of(
                new WalSampler(),
                new CheckpointSampler(),
                new BackgroundWriterSampler(),
                new TableSampler(),
                new AutovacuumSampler(),
                new SizeSampler());
    }
}
