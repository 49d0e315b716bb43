package io.pgsoak.app.metrics;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The latencies as histograms. Micrometer's timers take one value at a time, which would cost a core at some millions of
 * transactions a second, so Prometheus is given whole buckets. Only a registry that pushes gets timers.
 */
final class LatencyMeters implements MultiCollector {
    /** From 100 µs to 100 s, in steps of 1, 2.5 and 5. */
    private static final long[] BOUNDS_MICROS = LongStream.iterate(
                    100, micros -> micros <= 100_000_000, micros -> micros * 10)
            .flatMap(micros -> LongStream.of(micros, micros * 5 / 2, micros * 5))
            .filter(micros -> micros <= 100_000_000)
            .toArray();

    private static final double[] BOUNDS_SECONDS = DoubleStream.concat(
                    LongStream.of(BOUNDS_MICROS).mapToDouble(micros -> (double) micros / 1e6),
                    DoubleStream.of(Double.POSITIVE_INFINITY))
            .toArray();

    private static final class Buckets implements Latency.Tally {
        final long[] counts = new long[BOUNDS_SECONDS.length];
        double seconds;

        @Override
        public void add(long micros, long count) {
            int place = Arrays.binarySearch(BOUNDS_MICROS, micros);
            counts[place < 0 ? -place - 1 : place] += count;
            seconds += (double) micros / 1e6 * (double) count;
        }
    }

    private final Map<SeriesKey, Buckets> series = new HashMap<>();
    private final @Nullable MeterRegistry pushed;

    LatencyMeters(@Nullable MeterRegistry pushed) {
        this.pushed = pushed;
    }

    void add(SeriesKey key, Latency latency) {
        synchronized (series) {
            latency.replay(series.computeIfAbsent(key, unused -> new Buckets()));
        }
        if (pushed != null) {
            Timer timer = Timer.builder(RunMeters.PREFIX + key.metric().label())
                    .description(key.metric().description())
                    .tags(RunMeters.tags(key))
                    .serviceLevelObjectives(LongStream.of(BOUNDS_MICROS)
                            .mapToObj(micros -> Duration.of(micros, ChronoUnit.MICROS))
                            .toArray(Duration[]::new))
                    .register(pushed);
            latency.replay((micros, count) ->
                    LongStream.range(0, count).forEach(unused -> timer.record(micros, TimeUnit.MICROSECONDS)));
        }
    }

    @Override
    public MetricSnapshots collect() {
        Map<Metric, HistogramSnapshot.Builder> families = new EnumMap<>(Metric.class);
        synchronized (series) {
            series.forEach((key, buckets) -> {
                Labels.Builder labels = Labels.builder();
                key.namedLabels().forEach(labels::label);
                families.computeIfAbsent(
                                key.metric(),
                                metric -> HistogramSnapshot.builder()
                                        .name(RunMeters.PREFIX.replace('.', '_') + metric.label())
                                        .help(metric.description()))
                        .dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                                .labels(labels.build())
                                .classicHistogramBuckets(ClassicHistogramBuckets.of(BOUNDS_SECONDS, buckets.counts))
                                .sum(buckets.seconds)
                                .build());
            });
        }
        MetricSnapshots.Builder all = MetricSnapshots.builder();
        families.values().forEach(family -> all.metricSnapshot(family.build()));
        return all.build();
    }
}
