package io.pgsoak.load.ingest;

import io.pgsoak.config.ConfigNode;
import io.pgsoak.model.Format;
import io.pgsoak.model.Labelled;
import java.time.Duration;

/**
 * The keys under {@code workload.ingest}.
 *
 * @param span of a partition, in whole seconds
 */
record IngestConfig(int batchRows, int devices, int payloadBytes, Duration retention, Method method, Duration span) {
    static final String DEFAULTS = """
            ingest:
              method: drop
              retention: 1m
              partitionSpan:
              batchRows: 1000
              devices: 10000
              payloadBytes: 32
            """;

    private static final Duration MAX_LENGTH = Duration.ofDays(3650);
    private static final int MAX_PARTITIONS = 1000;
    private static final int USUAL_PARTITIONS = 4;

    /** How old rows go. */
    enum Method implements Labelled {
        DELETE,
        DROP
    }

    static IngestConfig read(ConfigNode ingest) {
        Duration second = Duration.ofSeconds(1);
        Duration retention = ingest.duration("retention", second, MAX_LENGTH);
        Duration span = ingest.has("partitionSpan")
                ? ingest.duration("partitionSpan", second, MAX_LENGTH)
                : Duration.ofSeconds(Math.max(1, retention.toSeconds() / USUAL_PARTITIONS));
        if (span.toMillisPart() != 0 || retention.dividedBy(span) > MAX_PARTITIONS) {
            throw ingest.wrong(
                    "partitionSpan",
                    "a whole number of seconds, of which the retention of " + Format.duration(retention)
                            + " holds at most " + MAX_PARTITIONS);
        }
        return new IngestConfig(
                (int) ingest.whole("batchRows", 1, 100_000),
                (int) ingest.whole("devices", 1, 100_000_000),
                (int) ingest.whole("payloadBytes", 0, 4000),
                retention,
                ingest.choice("method", Method.class),
                span);
    }

    boolean isPartitioned() {
        return method == Method.DROP;
    }
}
