package io.pgsoak.sample;

import java.time.Duration;

/** Reads one aspect of the server. An instance serves one run, and is called by one thread at a time. */
public interface Sampler {
    /** Names its frames in the store, so it may never change. */
    String name();

    void read(SamplerConnection connection, Readings readings);

    /** How often it runs, given {@code sampling.interval}. */
    default Duration every(Duration interval) {
        return interval;
    }

    /** Whether it has a connection to itself, because nothing may delay it or because it runs the user's SQL. */
    default boolean runsAlone() {
        return false;
    }

    /** Whether it runs less often after a turn that was slow. */
    default boolean backsOff() {
        return !isLiveness();
    }

    /** Whether it is the one that tells if the server answers. It alone reports a lost connection. */
    default boolean isLiveness() {
        return false;
    }

    /** Whether its last sample of a run waits until the samplers have settled. */
    default boolean settles() {
        return false;
    }

    /**
     * Work that comes before the first sample of a run and before the last, and may take a few seconds. The samplers
     * settle one after the other, in the order of their list.
     */
    default void settle(SamplerConnection connection, Readings readings) {}

    /** Lets go of what it holds besides the probe. Any thread may call it. */
    default void close() {}
}
