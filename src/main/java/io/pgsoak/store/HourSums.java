package io.pgsoak.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.TrendCache;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;

/** The sums and trends of the closed hours of the runs last read. Such an hour never changes, so it need be decoded only once. */
final class HourSums {
    private static final int MAX_RUNS = 4;

    /** Neither part is changed once it is here. */
    private record Sum(FrameSum frames, Map<String, Instant> untilBySource) {}

    private final Cache<String, Sum> byRun =
            CacheBuilder.newBuilder().maximumSize(MAX_RUNS).build();

    private final TrendCache trends = new TrendCache();

    TrendCache trends() {
        return trends;
    }

    /** All that a run has recorded. */
    FrameSum totals(String runId, FrameRows rows, Instant end) {
        Sum known = requireNonNullElse(byRun.getIfPresent(runId), new Sum(new FrameSum(), Map.of()));
        SortedMap<String, Map<Integer, SeriesKey>> series = rows.series(EnumSet.allOf(Metric.class));
        FrameSum hours = known.frames.copy();
        Map<String, Instant> until = new HashMap<>(known.untilBySource);
        series.forEach((source, keys) -> until.put(
                source,
                rows.read(source, Resolution.HOUR, until.getOrDefault(source, Instant.EPOCH), end, keys, hours::add)));
        byRun.put(runId, new Sum(hours, until));

        FrameSum totals = hours.copy();
        series.forEach((source, keys) -> {
            Instant from = requireNonNull(until.get(source));
            Instant covered = rows.read(source, Resolution.MINUTE, from, end, keys, totals::add);
            rows.read(source, Resolution.RAW, covered, end, keys, totals::add);
        });
        return totals;
    }
}
