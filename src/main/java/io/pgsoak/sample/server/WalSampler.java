package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;

/** The WAL's position and its counters. */
final class WalSampler implements Sampler {
    @Override
    public String name() {
        return "wal";
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow row = connection.row("wal");
        long epoch = row.whole("epoch");
        readings.add(Metric.WAL_POSITION_BYTES.of(), row.number("position"));
        readings.add(Metric.WAL_BYTES.of(), row.number("position"));
        readings.add(Metric.WAL_RECORDS.of(), row.number("records"), epoch);
        readings.add(Metric.WAL_FULL_PAGE_IMAGES.of(), row.number("full_page_images"), epoch);
        readings.add(Metric.WAL_BUFFERS_FULL.of(), row.number("buffers_full"), epoch);
        if (row.number("records") == null) {
            readings.unavailable(
                    "WAL records, full-page images and full buffers",
                    "They need a primary with PostgreSQL 14 or later.");
        }
    }
}
