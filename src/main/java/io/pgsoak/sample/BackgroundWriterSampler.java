package io.pgsoak.sample;

import io.pgsoak.model.Metric;

/** Who writes dirty buffers outside of checkpoints. */
final class BackgroundWriterSampler implements Sampler {
    @Override
    public String name() {
        return "bgwriter";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Row row = probe.row("bgwriter");
        long epoch = row.whole("epoch");
        readings.add(Metric.BGWRITER_BUFFERS.of("bgwriter"), row.number("cleaned"), epoch);
        readings.add(Metric.BGWRITER_BUFFERS.of("backend"), row.number("by_backends"), epoch);
        readings.add(Metric.BGWRITER_HALTS.of(), row.number("halts"), epoch);
        readings.add(Metric.BUFFERS_ALLOCATED.of(), row.number("allocated"), epoch);
    }
}
