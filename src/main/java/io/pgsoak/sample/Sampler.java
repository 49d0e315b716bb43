package io.pgsoak.sample;

import java.time.Duration;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Reads one aspect of the server. An instance serves one run, and is called by one thread at a time. */
public abstract class Sampler {
    protected static final UnaryOperator<Duration> EVERY_SECOND = interval -> Duration.ofSeconds(1);

    /** How it is scheduled, if not as most are. */
    public enum Option {
        /** It has a connection to itself, because nothing may delay it or because it runs the user's SQL. */
        RUNS_ALONE,
        /** It runs no less often after a sample that was slow. */
        NO_BACKOFF,
        /** It is the one that tells if the server answers. It alone reports a lost connection. */
        LIVENESS,
        /** Its last sample of a run waits until the samplers have settled. */
        SETTLES
    }

    private final String name;
    private final UnaryOperator<Duration> every;
    private final Set<Option> options;
    private Duration rest = Duration.ZERO;

    /** One that runs every {@code sampling.interval}. */
    protected Sampler(String name, Option... options) {
        this(name, interval -> interval, options);
    }

    /** Takes how often it runs, given {@code sampling.interval}. */
    protected Sampler(String name, UnaryOperator<Duration> every, Option... options) {
        this.name = name;
        this.every = every;
        this.options = Set.of(options);
    }

    /** Names its frames in the store, so it may never change. */
    public final String name() {
        return name;
    }

    final Duration every(Duration interval) {
        return every.apply(interval);
    }

    final boolean has(Option option) {
        return options.contains(option);
    }

    /** Puts its next turn off until at least this long after the present one. That keeps a large catalog cheap to watch. */
    protected final void rest(Duration time) {
        rest = time;
    }

    final Duration rest() {
        return rest;
    }

    public abstract void read(SamplerConnection connection, Readings readings);

    /**
     * Work that comes before the first sample of a run and before the last, and may take a few seconds. The samplers
     * settle one after the other, in the order of their list.
     */
    public void settle(SamplerConnection connection, Readings readings) {}

    /** Lets go of what it holds besides the probe. Any thread may call it. */
    public void close() {}
}
