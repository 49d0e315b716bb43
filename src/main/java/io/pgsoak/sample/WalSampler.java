package io.pgsoak.sample;

import io.pgsoak.model.Metric;

/** The WAL's position and, from version 14, its counters. */
final class WalSampler implements Sampler {
    @Override
    public String name() {
        return "wal";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        Row row = probe.row("wal");
        long epoch = row.whole("epoch");
        readings.add(Metric.WAL_POSITION_BYTES.of(), row.number("position"));
        readings.add(Metric.WAL_BYTES.of(), row.number("position"));
        readings.add(Metric.WAL_RECORDS.of(), row.number("records"), epoch);
        readings.add(Metric.WAL_FULL_PAGE_IMAGES.of(), row.number("full_page_images"), epoch);
        readings.add(Metric.WAL_BUFFERS_FULL.of(), row.number("buffers_full"), epoch);
    }
}
