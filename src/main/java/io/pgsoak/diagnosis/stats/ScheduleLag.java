package io.pgsoak.diagnosis.stats;

import io.pgsoak.history.AggregateInterval;
import io.pgsoak.model.Metric;

/** How long after their due time transactions were sent: their mean response time, less their mean service time. */
public final class ScheduleLag {
    /** A load is far behind its schedule from this many seconds, and from so many service times. */
    private static final double FAR_SECONDS = 5;

    private static final double FAR_SERVICE_TIMES = 5;

    private ScheduleLag() {}

    /** In seconds; NaN if nothing was timed. */
    public static double of(AggregateInterval interval) {
        double count = interval.keys(Metric.TRANSACTION_LATENCY_SECONDS).stream()
                .mapToDouble(interval::weight)
                .sum();
        return interval.has(Metric.TRANSACTION_SERVICE_SECONDS.of())
                ? interval.sum(Metric.TRANSACTION_LATENCY_SECONDS) / count - service(interval)
                : Double.NaN;
    }

    public static boolean isFar(AggregateInterval interval) {
        return of(interval) >= Math.max(FAR_SECONDS, FAR_SERVICE_TIMES * service(interval));
    }

    private static double service(AggregateInterval interval) {
        return interval.mean(Metric.TRANSACTION_SERVICE_SECONDS.of());
    }
}
