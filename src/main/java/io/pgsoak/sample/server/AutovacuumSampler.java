package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;

/** How many autovacuum workers run, the settings that pace them, and how far freezing is behind. */
final class AutovacuumSampler implements Sampler {
    @Override
    public String name() {
        return "autovacuum";
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        QueryRow row = connection.row("autovacuum");
        readings.add(Metric.AUTOVACUUM_WORKERS.of(), row.number("workers"));
        readings.add(Metric.AUTOVACUUM_MAX_WORKERS.of(), row.number("max_workers"));
        readings.add(Metric.AUTOVACUUM_NAPTIME_SECONDS.of(), row.number("nap_seconds"));
        readings.add(Metric.XIDS_ASSIGNED.of(), row.number("next_xid"));
        readings.add(Metric.SERVER_AGE_XIDS.of(), row.number("xid_age"));
        readings.add(Metric.FREEZE_MAX_AGE_XIDS.of(), row.number("freeze_max_age"));
        readings.add(Metric.SERVER_AGE_MULTIXACTS.of(), row.number("multixact_age"));
        readings.add(Metric.MULTIXACTS_ASSIGNED.of(), row.number("multixacts"));
        readings.add(Metric.FREEZE_MAX_AGE_MULTIXACTS.of(), row.number("multixact_freeze_max_age"));
    }
}
