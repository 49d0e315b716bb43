package io.pgsoak.load.ingest;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.config.Allowed;
import io.pgsoak.config.InvalidSetting;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The keys under {@code workload.ingest}. */
record IngestConfig(
        @Allowed(min = "1", max = "100000") int batchRows,
        @Allowed(min = "1", max = "100000000") int devices,
        @Allowed(max = "4000") int payloadBytes,
        @Allowed(min = "1s", max = "3650d") Duration retention,
        Method method,
        @Allowed(min = "1s", max = "3650d") @Nullable Duration partitionSpan) {
    static final String DEFAULTS = """
            ingest:
              method: drop
              retention: 1m
              partitionSpan:
              batchRows: 1000
              devices: 10000
              payloadBytes: 32
            """;

    private static final int MAX_PARTITIONS = 1000;
    private static final int USUAL_PARTITIONS = 4;

    /** How old rows go. */
    enum Method implements Labelled {
        DELETE,
        DROP
    }

    IngestConfig {
        Duration span = span(partitionSpan, retention);
        if (span.toMillisPart() != 0 || retention.dividedBy(span) > MAX_PARTITIONS) {
            throw new InvalidSetting(
                    "partitionSpan",
                    "a whole number of seconds, of which the retention of " + Format.duration(retention)
                            + " holds at most " + MAX_PARTITIONS);
        }
    }

    Duration span() {
        return span(partitionSpan, retention);
    }

    private static Duration span(@Nullable Duration given, Duration retention) {
        return requireNonNullElse(given, Duration.ofSeconds(Math.max(1, retention.toSeconds() / USUAL_PARTITIONS)));
    }

    boolean isPartitioned() {
        return method == Method.DROP;
    }
}
