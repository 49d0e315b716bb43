package io.pgsoak.history;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.pgsoak.model.Metric;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;

/** Trends as they stood a while before the end of their runs, so that a page which is left open does not have a month read at each refresh. */
public final class TrendCache {
    private static final int MAX_TRENDS = 4;

    /** What a trend is made of. Its hours end where its minutes begin, so each hour has a key of its own. */
    record Key(String runId, long finestSeconds, double coarsest, Set<Metric> metrics, Instant minutesFrom) {}

    /** A trend of all before a whole minute. Nothing changes it. */
    record Entry(RunTrend trend, Instant until) {}

    private final Cache<Key, Entry> entries =
            CacheBuilder.newBuilder().maximumSize(MAX_TRENDS).softValues().build();

    /** One that goes no further than a time. */
    Optional<Entry> get(Key key, Instant until) {
        return Optional.ofNullable(entries.getIfPresent(key)).filter(entry -> !entry.until.isAfter(until));
    }

    void put(Key key, Entry entry) {
        entries.put(key, entry);
    }
}
