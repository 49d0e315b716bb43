package io.pgsoak.sample.server;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.QueryRow;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What only a standby itself knows. Its lag is read on the primary. */
public final class StandbySampler extends Sampler {
    private static final List<String> REASONS = List.of("snapshot", "lock", "bufferpin", "deadlock", "tablespace");

    private final String standby;
    private @Nullable Instant sampledAt;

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
            for (QueryRow cache : connection.rows("slru")) {
                readings.add(
                        Metric.STANDBY_SLRU_PAGES.of(standby, cache.text("cache"), cache.text("outcome")),
                        cache.number("slru_pages"),
                        cache.whole("epoch"));
            }
            Duration since = Duration.between(requireNonNullElse(sampledAt, readings.now()), readings.now());
            sampledAt = readings.now();
            for (QueryRow wait : connection.rows("standby_waits")) {
                readings.addIncrease(
                        Metric.STANDBY_WAIT_SECONDS.of(standby, wait.text("wait")),
                        (double) (wait.whole("sessions") * since.toMillis()) / 1000,
                        since);
            }
        } finally {
            readings.add(Metric.STANDBY_UP.of(standby), up);
        }
    }
}
