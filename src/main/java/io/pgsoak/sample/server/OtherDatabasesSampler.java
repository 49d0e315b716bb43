package io.pgsoak.sample.server;

import com.google.common.collect.Comparators;
import io.pgsoak.model.Metric;
import io.pgsoak.sample.Readings;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.SamplerConnection;
import java.time.Duration;

/** What the server's other databases take of {@code target.diskCapacity}. That lists all their files, so it is seldom asked. */
final class OtherDatabasesSampler extends Sampler {
    private static final Duration MIN_INTERVAL = Duration.ofMinutes(1);

    OtherDatabasesSampler() {
        super("other_databases", interval -> Comparators.max(interval, MIN_INTERVAL));
    }

    @Override
    public void read(SamplerConnection connection, Readings readings) {
        readings.add(
                Metric.OTHER_DATABASES_BYTES.of(),
                connection.row("other_databases").number("bytes"));
    }
}
