package io.pgsoak.report.compare;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.report.Percentiles;
import io.pgsoak.report.Summary;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** A run cut into at most 600 intervals of about the same time under load. */
final class TimeSlices {
    static final SeriesKey SIZE = Metric.DATABASE_SIZE_BYTES.of();
    static final SeriesKey BLOAT = Metric.BLOAT_BYTES.of();
    static final SeriesKey BLOAT_GROWTH = Metric.BLOAT_GROWTH_BYTES.of();
    static final SeriesKey WAL = Metric.WAL_BYTES.of();
    static final SeriesKey CPU = Metric.HOST_CPU_SECONDS.of("postgres");

    /** A run is read in the coarsest frames of which it has so many, since merging histograms is what takes time. */
    private static final int ENOUGH_FRAMES = 120;

    /**
     * One interval.
     *
     * @param load the throughput of its single seconds
     * @param timed how many of its transactions have a latency
     * @param overP50 how many of those took longer than the whole run's median
     */
    record Slice(
            Bucket load,
            long timed,
            long overP50,
            long overP99,
            @Nullable Double p99Millis,
            Map<SeriesKey, Bucket> sampled) {}

    private final NavigableMap<Instant, Slice> byStart = new TreeMap<>();
    private final RangeSet<Instant> underLoad = TreeRangeSet.create();
    private final Histogram allMicros = new Histogram(Latency.SIGNIFICANT_DIGITS);
    private final Histogram openMicros = new Histogram(Latency.SIGNIFICANT_DIGITS);
    private final Percentiles overall;
    private final double stepSeconds;
    private Instant openStart = Instant.EPOCH;
    private @Nullable Bucket openLoad;

    TimeSlices(RunHistory history, Summary summary) {
        Resolution resolution = Resolution.RAW;
        for (Resolution coarser : Resolution.values()) {
            if (summary.seconds() >= (double) (ENOUGH_FRAMES * coarser.length().toSeconds())) {
                resolution = coarser;
            }
        }
        overall = summary.latencyMillis();
        stepSeconds = Math.ceil(summary.seconds() / OverlayCurves.MAX_POINTS);
        history.scan(resolution, Set.of(Metric.THROUGHPUT_TPS, Metric.TRANSACTION_LATENCY_SECONDS), this::addLoad);
        close();
        if (!byStart.isEmpty()) {
            history.scan(
                    resolution,
                    Set.of(SIZE.metric(), BLOAT.metric(), BLOAT_GROWTH.metric(), WAL.metric(), CPU.metric()),
                    this::addSample);
        }
    }

    List<Slice> all() {
        return List.copyOf(byStart.values());
    }

    /** A percentile of the whole run. */
    double latencyMillis(double percentile) {
        return (double) allMicros.getValueAtPercentile(percentile) / 1000;
    }

    OverlayCurves trace() {
        List<Double> seconds = new ArrayList<>();
        List<Long> transactions = new ArrayList<>();
        List<Double> tps = new ArrayList<>();
        List<@Nullable Double> p99 = new ArrayList<>();
        double elapsed = 0;
        double done = 0;
        for (Slice slice : byStart.values()) {
            elapsed += slice.load.weight();
            done += slice.load.sum();
            seconds.add(elapsed);
            transactions.add(Math.round(done));
            tps.add(slice.load.mean());
            p99.add(slice.p99Millis);
        }
        return new OverlayCurves(seconds, transactions, tps, p99, levels(SIZE), levels(BLOAT), rates(WAL, seconds));
    }

    /** A level holds until it is read again. */
    private List<@Nullable Double> levels(SeriesKey gauge) {
        List<@Nullable Double> levels = new ArrayList<>();
        Double level = null;
        for (Slice slice : byStart.values()) {
            Bucket read = slice.sampled.get(gauge);
            if (read != null) {
                level = Math.max(0, read.last());
            }
            levels.add(level);
        }
        return levels;
    }

    /** A rate reaches back over the time since the reading before. */
    private List<@Nullable Double> rates(SeriesKey counter, List<Double> seconds) {
        List<@Nullable Double> rates = new ArrayList<>();
        for (Slice slice : byStart.values()) {
            int at = rates.size();
            rates.add(null);
            Bucket read = slice.sampled.get(counter);
            if (read != null) {
                double since = seconds.get(at) - read.weight() - 1;
                for (int i = at; i >= 0 && rates.get(i) == null && seconds.get(i) >= since; i--) {
                    rates.set(i, read.mean());
                }
            }
        }
        return rates;
    }

    private void addLoad(Frame frame) {
        Bucket tps = frame.values().get(Metric.THROUGHPUT_TPS.of());
        if (tps == null) {
            return;
        }
        underLoad.add(Range.closedOpen(
                frame.start(), frame.start().plus(frame.resolution().length())));
        if (openLoad == null) {
            openStart = frame.start();
        }
        openLoad = openLoad == null ? tps : openLoad.plus(tps);
        frame.latencies().values().forEach(latency -> latency.addTo(openMicros));
        if (openLoad.weight() >= stepSeconds && byStart.size() < OverlayCurves.MAX_POINTS - 1) {
            close();
        }
    }

    private void close() {
        if (openLoad == null) {
            return;
        }
        long timed = openMicros.getTotalCount();
        byStart.put(
                openStart,
                new Slice(
                        openLoad,
                        timed,
                        over(overall.p50()),
                        over(overall.p99()),
                        timed == 0 ? null : (double) openMicros.getValueAtPercentile(99) / 1000,
                        new HashMap<>()));
        allMicros.add(openMicros);
        openMicros.reset();
        openLoad = null;
    }

    private long over(@Nullable Double millis) {
        return millis == null
                ? 0
                : openMicros.getTotalCount() - openMicros.getCountBetweenValues(0, Math.round(millis * 1000));
    }

    private void addSample(Frame frame) {
        // A single sample tells of the time before it.
        Instant at = frame.resolution() == Resolution.RAW ? frame.start().minus(Duration.ofMillis(500)) : frame.start();
        Map.Entry<Instant, Slice> holder = byStart.floorEntry(at);
        Slice slice = (holder == null ? byStart.firstEntry() : holder).getValue();
        for (SeriesKey key : underLoad.contains(at)
                ? List.of(SIZE, BLOAT, BLOAT_GROWTH, WAL, CPU)
                : List.of(SIZE, BLOAT, BLOAT_GROWTH)) {
            Bucket read = frame.values().get(key);
            if (read != null) {
                slice.sampled.merge(key, read, Bucket::plus);
            }
        }
    }
}
