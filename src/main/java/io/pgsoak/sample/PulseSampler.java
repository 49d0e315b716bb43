package io.pgsoak.sample;

import io.pgsoak.model.Metric;

/** Whether the server answers. It runs every second, on a connection that nothing else uses. */
final class PulseSampler implements Sampler {
    @Override
    public String name() {
        return "pulse";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        double up = 0;
        try {
            up = probe.row("pulse").whole("up");
        } finally {
            readings.add(Metric.TARGET_UP.of(), up);
        }
    }
}
