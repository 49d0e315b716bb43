package io.pgsoak.sample;

import java.time.Duration;

/** Reads nothing, but takes a sampler's turns for some work that a run needs done now and then. */
public record PeriodicTask(String name, Runnable work) implements Sampler {
    private static final Duration EVERY = Duration.ofSeconds(5);

    @Override
    public Duration every(Duration interval) {
        return EVERY;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        work.run();
    }
}
