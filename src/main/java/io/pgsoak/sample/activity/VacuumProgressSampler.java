package io.pgsoak.sample.activity;

import io.pgsoak.model.Metric;
import io.pgsoak.model.Relations;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;

/** How far each running vacuum in the database has come, and in which phase it is. */
public final class VacuumProgressSampler implements Sampler {
    @Override
    public String name() {
        return "vacuum_progress";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        for (Row row : probe.rows("vacuum_progress")) {
            String table = row.is("toast") ? Relations.toastOf(row.text("name")) : row.text("name");
            readings.add(Metric.VACUUM_PROGRESS_RATIO.of(table, row.text("phase")), row.number("scanned"));
            readings.add(Metric.VACUUM_INDEX_PASSES.of(table), row.number("index_passes"));
            readings.add(Metric.VACUUM_SLEEPING.of(table), row.number("sleeping"));
            readings.add(Metric.VACUUM_ELAPSED_SECONDS.of(table), row.number("seconds"));
        }
    }
}
