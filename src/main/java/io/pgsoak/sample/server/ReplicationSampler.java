package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.model.ReplicationSlots;
import io.pgsoak.sample.PositionTimes;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/** What replication slots retain and how far standbys lag, for the worst of each. */
final class ReplicationSampler extends Sampler {
    /** The name in {@code replication.13.sql} of a target that is a standby itself. */
    private static final String THIS_SERVER = "(this server)";

    private final PositionTimes positions = new PositionTimes();

    ReplicationSampler() {
        super("replication");
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        List<ReplicationSlots.Slot> slots = new ArrayList<>();
        for (QueryRow row : connection.rows("replication")) {
            String name = row.text("name");
            if (row.is("slot")) {
                readings.add(Metric.SLOT_RETAINED_BYTES.of(name), row.number("bytes"));
                readings.add(Metric.SLOT_UNCONFIRMED_BYTES.of(name), row.number("unconfirmed"));
                readings.add(Metric.SLOT_UNDECODED_BYTES.of(name), row.number("waiting"));
                slots.add(new ReplicationSlots.Slot(name, row.is("active"), row.whole("catalog_age")));
            } else {
                readings.add(Metric.REPLICA_LAG_BYTES.of(name), row.number("bytes"));
                readings.add(Metric.REPLICA_UNREPLAYED_BYTES.of(name), row.number("waiting"));
                readings.add(Metric.REPLICA_LAG_SECONDS.of(name), row.number("seconds"));
                // The server's own figure stands still while a standby does not report.
                positions.add(row.whole("position"), readings.now());
                Duration behind = positions.since(row.whole("position") - row.whole("bytes"), readings.now());
                readings.add(
                        Metric.REPLICA_BEHIND_SECONDS.of(name),
                        row.whole("bytes") == 0 ? 0 : Math.max(behind.toSeconds(), row.whole("seconds")));
                if (name.equals(THIS_SERVER)) {
                    QueryRow standby = connection.row("standby");
                    readings.add(Metric.STANDBY_APPLY_DELAY_SECONDS.of(name), standby.number("apply_delay"));
                    readings.add(Metric.STANDBY_UNREPLAYED_BYTES.of(name), standby.number("unreplayed"));
                }
            }
        }
        if (!connection.isMonitor()) {
            readings.add(
                    Metric.REPLICAS_HIDDEN.of(),
                    connection.row("standbys_hidden").whole("standbys"));
        }
        readings.fact(new ReplicationSlots(slots));
    }
}
