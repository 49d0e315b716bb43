package io.pgsoak.report;

import io.pgsoak.model.Latency;
import org.jspecify.annotations.Nullable;

/** Times in milliseconds, all null if nothing was timed. */
public record Percentiles(
        @Nullable Double p50,
        @Nullable Double p95,
        @Nullable Double p99,
        @Nullable Double p999,
        @Nullable Double p9999,
        @Nullable Double max) {
    public static Percentiles of(Latency latency) {
        if (latency.count() == 0) {
            return new Percentiles(null, null, null, null, null, null);
        }
        return new Percentiles(
                latency.percentileMillis(50),
                latency.percentileMillis(95),
                latency.percentileMillis(99),
                latency.percentileMillis(99.9),
                latency.percentileMillis(99.99),
                latency.percentileMillis(100));
    }
}
