package io.pgsoak.sample.host;

import io.pgsoak.load.pace.Punctuality;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;

/** What pgsoak's own load has to work with, and how well it keeps time. It needs no server. */
public record DriverSampler(Punctuality punctuality) implements Sampler {
    @Override
    public String name() {
        return "driver";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        readings.add(Metric.DRIVER_CORES.of(), Runtime.getRuntime().availableProcessors());
        readings.add(Metric.DRIVER_LATENESS_SECONDS.of(), punctuality.seconds());
        readings.add(Metric.DRIVER_WAKE_UPS.of("on_time"), punctuality.onTime());
        readings.add(Metric.DRIVER_WAKE_UPS.of("late"), punctuality.late());
    }
}
