package io.pgsoak.sample;

import java.time.Duration;

/** Reads nothing, but takes a sampler's turns for some work that a run needs done now and then. */
public final class PeriodicTask extends Sampler {
    private static final Duration EVERY = Duration.ofSeconds(5);

    private final Runnable work;

    public PeriodicTask(String name, Runnable work) {
        super(name, interval -> EVERY);
        this.work = work;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        work.run();
    }
}
