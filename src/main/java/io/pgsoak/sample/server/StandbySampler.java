package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.util.List;

/** What only a standby itself knows. Its lag is read on the primary. */
public final class StandbySampler extends Sampler {
    private static final List<String> REASONS = List.of("snapshot", "lock", "bufferpin", "deadlock", "tablespace");

    private final String standby;

    public StandbySampler(String standby) {
        super("standby " + standby);
        this.standby = standby;
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        int up = 0;
        try {
            QueryRow row = connection.row("standby");
            up = 1;
            if (!row.is("recovering")) {
                readings.unavailable("The standby " + standby, "It is a primary. Correct target.standbys.");
                return;
            }
            readings.add(Metric.STANDBY_FEEDBACK.of(standby), row.number("feedback"));
            readings.add(Metric.STANDBY_UNREPLAYED_BYTES.of(standby), row.number("unreplayed"));
            readings.add(Metric.STANDBY_APPLY_DELAY_SECONDS.of(standby), row.number("apply_delay"));
            REASONS.forEach(reason ->
                    readings.add(Metric.STANDBY_CONFLICTS.of(standby, reason), row.number("confl_" + reason)));
        } finally {
            readings.add(Metric.STANDBY_UP.of(standby), up);
        }
    }
}
