package io.pgsoak.sample.server;

import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** What the server's other databases take of {@code target.diskCapacity}. That lists all their files, so it is seldom asked. */
final class OtherDatabasesSampler implements Sampler {
    private static final Duration MIN_INTERVAL = Duration.ofMinutes(1);

    @Override
    public String name() {
        return "other_databases";
    }

    @Override
    public Duration every(Duration interval) {
        return Collections.max(List.of(interval, MIN_INTERVAL));
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        readings.add(
                Metric.OTHER_DATABASES_BYTES.of(),
                connection.row("other_databases").number("bytes"));
    }
}
