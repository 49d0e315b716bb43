package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.model.fact.Slots;
import io.pgsoak.sample.Probe;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Row;
import io.pgsoak.sample.Sampler;
import java.util.ArrayList;
import java.util.List;

/** What replication slots retain and how far standbys lag, for the worst of each. */
public final class ReplicationSampler implements Sampler {
    @Override
    public String name() {
        return "replication";
    }

    @Override
    public void read(Probe probe, Readings readings) {
        List<Slots.Slot> slots = new ArrayList<>();
        for (Row row : probe.rows("replication")) {
            String name = row.text("name");
            if (row.is("slot")) {
                readings.add(Metric.SLOT_RETAINED_BYTES.of(name), row.number("bytes"));
                readings.add(Metric.SLOT_UNCONFIRMED_BYTES.of(name), row.number("unconfirmed"));
                slots.add(new Slots.Slot(name, row.is("active"), row.whole("catalog_age")));
            } else {
                readings.add(Metric.REPLICA_LAG_BYTES.of(name), row.number("bytes"));
                readings.add(Metric.REPLICA_LAG_SECONDS.of(name), row.number("seconds"));
            }
        }
        readings.fact(new Slots(slots));
    }
}
