package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.model.RelationNames;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;

/** How far each running vacuum in the database has come, and in which phase it is. */
final class VacuumProgressSampler extends Sampler {

    VacuumProgressSampler() {
        super("vacuum_progress");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        for (QueryRow row : connection.rows("vacuum_progress")) {
            String table = row.is("toast") ? RelationNames.toastOf(row.text("name")) : row.text("name");
            readings.add(Metric.VACUUM_PROGRESS_RATIO.of(table, row.text("phase")), row.number("scanned"));
            readings.add(Metric.VACUUM_INDEX_PASSES.of(table), row.number("index_passes"));
            readings.add(Metric.VACUUM_SLEEPING.of(table), row.number("sleeping"));
            readings.add(Metric.VACUUM_ELAPSED_SECONDS.of(table), row.number("seconds"));
        }
    }
}
