package io.pgsoak.detect;

import io.pgsoak.config.Config;
import io.pgsoak.history.Recent;
import io.pgsoak.history.Series;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;

/**
 * What a detector may look at.
 *
 * @param now the end of the last whole second
 * @param since when load began, or began again after a gap; nothing before it is judged
 */
public record Scene(Instant now, Instant since, Recent recent, Config config) {
    /** The subject of alerts about the load as a whole. */
    static final String WORKLOAD = "workload";

    /**
     * Below this, the server's count of load from elsewhere is mostly autovacuum's own transactions, and comes in
     * lumps.
     */
    static final double LEAST_WATCHED_TPS = 20;

    Duration window() {
        return config.alerts().window();
    }

    /** Whether there has been unbroken load for this long. */
    boolean covers(Duration span) {
        return !now.minus(span).isBefore(since);
    }

    Series series(SeriesKey key) {
        return recent.get(key);
    }

    /** The transactions in each second of the last stretch, without any that lie before a gap. */
    public double[] throughput(Duration span) {
        return series(Metric.THROUGHPUT_TPS.of()).between(covers(span) ? now.minus(span) : since, now);
    }
}
