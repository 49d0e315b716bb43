package io.pgsoak.sample.host;

import io.pgsoak.load.driver.WakeUpDelay;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;

/** What pgsoak's own load has to work with, and how well it keeps time. It needs no server. */
public final class DriverSampler extends Sampler {
    private final WakeUpDelay wakeUpDelay;

    public DriverSampler(WakeUpDelay wakeUpDelay) {
        super("driver");
        this.wakeUpDelay = wakeUpDelay;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        readings.add(Metric.DRIVER_CORES.of(), Runtime.getRuntime().availableProcessors());
        readings.add(Metric.DRIVER_LATENESS_SECONDS.of(), wakeUpDelay.seconds());
        readings.add(Metric.DRIVER_WAKE_UPS.of("on_time"), wakeUpDelay.onTime());
        readings.add(Metric.DRIVER_WAKE_UPS.of("late"), wakeUpDelay.late());
    }
}
