package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import java.time.Duration;

/** Whether the server answers. */
public record PulseSampler(String name) implements Sampler {

    @Override
    public Duration every(Duration interval) {
        return Duration.ofSeconds(1);
    }

    @Override
    public boolean isPulse() {
        return true;
    }

    @Override
    public boolean runsAlone() {
        return true;
    }

    @Override
    public void read(Probe probe, Readings readings) {
        long up = 0;
        try {
            up = probe.row("pulse").whole("up");
        } finally {
            readings.add(Metric.TARGET_UP.of(), up);
        }
    }
}
