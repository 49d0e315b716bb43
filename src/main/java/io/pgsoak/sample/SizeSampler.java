package io.pgsoak.sample;

import io.pgsoak.model.Metric;

/** The sizes of the database, its tables and their indexes. */
final class SizeSampler implements Sampler {
    @Override
    public String name() {
        return "sizes";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        readings.add(Metric.DATABASE_SIZE_BYTES.of(), probe.row("database_size").number("bytes"));
        for (Row row : probe.rows("relation_sizes")) {
            readings.add(Metric.RELATION_SIZE_BYTES.of(row.text("name"), row.text("kind")), row.number("bytes"));
        }
    }
}
