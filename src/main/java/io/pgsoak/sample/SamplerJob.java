package io.pgsoak.sample;

import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Metric;
import io.pgsoak.postgres.Failures;
import io.pgsoak.postgres.SqlStates;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One sampler's turns: when they come, what they cost, and what becomes of their errors. */
final class SamplerJob {
    private static final Logger LOG = LoggerFactory.getLogger(SamplerJob.class);
    private static final int MAX_BACKOFF = 32;

    private final Sampler sampler;
    private final Duration interval;
    private final Supplier<Instant> clock;
    private final Consumer<EngineInput> sink;

    /**
     * Where in its second each turn falls. Keeping away from the ticks gives each tick one sample of those that are
     * taken every second, and spreading the samplers out keeps them from all waking the server at once.
     */
    private final long phaseMillis;

    private int backoff = 1;
    private double busySeconds;
    private String lastError = "";

    SamplerJob(
            Sampler sampler, Duration interval, int shiftSeconds, Supplier<Instant> clock, Consumer<EngineInput> sink) {
        this.sampler = sampler;
        this.interval = interval;
        this.clock = clock;
        this.sink = sink;
        phaseMillis = 1000L * shiftSeconds + 250L + Math.floorMod(sampler.name().hashCode(), 500);
    }

    boolean settles() {
        return sampler.has(Sampler.Option.SETTLES);
    }

    synchronized Duration untilNextTurn() {
        long millis = interval.toMillis();
        long intoInterval = Math.floorMod(clock.get().toEpochMilli() - phaseMillis, millis);
        return Duration.ofMillis(Math.max(backoff, sampler.rest().toMillis() / millis) * millis - intoInterval + 1);
    }

    synchronized void settle(SamplerConnection connection) {
        turn(readings -> sampler.settle(connection, readings)).events().forEach(sink);
    }

    synchronized void sample(SamplerConnection connection) {
        double before = busySeconds;
        Readings readings = turn(collected -> sampler.read(connection, collected));
        boolean slow = (busySeconds - before) * 1000 > interval.toMillis() / 2.0;
        backoff = slow && !sampler.has(Sampler.Option.NO_BACKOFF) ? Math.min(MAX_BACKOFF, 2 * backoff) : 1;
        readings.add(Metric.SAMPLING_SECONDS.of(sampler.name()), busySeconds);
        sink.accept(readings.sample(sampler.name()));
        readings.events().forEach(sink);
    }

    /** What was read before an error is kept. */
    private Readings turn(Consumer<Readings> work) {
        Readings readings = new Readings(clock);
        long began = System.nanoTime();
        try {
            work.accept(readings);
            lastError = "";
        } catch (RuntimeException e) {
            explain(e, readings);
        }
        busySeconds += (double) (System.nanoTime() - began) / 1e9;
        return readings;
    }

    private void explain(RuntimeException error, Readings readings) {
        String complaint = Failures.describe(error);
        if (SqlStates.of(error).equals(SqlStates.NO_PRIVILEGE) || SqlStates.isUndefined(error)) {
            readings.unavailable(
                    "What the " + sampler.name() + " sampler reads", "The server answers: " + complaint + ".");
        } else if (!complaint.equals(lastError)
                && (sampler.has(Sampler.Option.LIVENESS) || !SqlStates.isConnectionLoss(error))) {
            // Once for each new trouble.
            String liveness = SqlStates.isAuthenticationFailure(error)
                    ? "The server refuses the login"
                    : "The server does not answer";
            LOG.warn(
                    "{}: {}.",
                    sampler.has(Sampler.Option.LIVENESS) ? liveness : "The " + sampler.name() + " sampler failed",
                    complaint);
            LOG.debug("The sampler's error in full:", error);
        }
        lastError = complaint;
    }
}
