package io.pgsoak.sample;

import io.pgsoak.model.Metric;

/** How many autovacuum workers run, and the settings that pace them. */
final class AutovacuumSampler implements Sampler {
    @Override
    public String name() {
        return "autovacuum";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Row row = probe.row("autovacuum");
        readings.add(Metric.AUTOVACUUM_WORKERS.of(), row.number("workers"));
        readings.add(Metric.AUTOVACUUM_MAX_WORKERS.of(), row.number("max_workers"));
        readings.add(Metric.AUTOVACUUM_NAPTIME_SECONDS.of(), row.number("nap_seconds"));
    }
}
