package io.pgsoak.sample.activity;

import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.workload.InUse;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Reads nothing, but takes a sampler's turns to keep the data marked as in use. */
public record InUseSampler(InUse mark) implements Sampler {
    private static final Duration LEAST_INTERVAL = Duration.ofSeconds(10);

    @Override
    public String name() {
        return "in_use";
    }

    @Override
    public Duration every(Duration interval) {
        return Collections.max(List.of(interval, LEAST_INTERVAL));
    }

    @Override
    public void read(Probe probe, Readings readings) {
        mark.renew();
    }
}
