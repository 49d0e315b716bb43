package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;

/** Who writes dirty buffers outside of checkpoints. */
final class BackgroundWriterSampler implements Sampler {
    @Override
    public String name() {
        return "bgwriter";
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow row = connection.row("bgwriter");
        long epoch = row.whole("epoch");
        readings.add(Metric.BGWRITER_BUFFERS.of("bgwriter"), row.number("cleaned"), epoch);
        readings.add(Metric.BGWRITER_BUFFERS.of("backend"), row.number("by_backends"), row.whole("backends_epoch"));
        readings.add(Metric.BGWRITER_HALTS.of(), row.number("halts"), epoch);
        readings.add(Metric.BUFFERS_ALLOCATED.of(), row.number("allocated"), epoch);
    }
}
