package io.pgsoak.app.metrics;

import static io.pgsoak.app.metrics.RunMeters.PREFIX;
import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.jvm.JvmGcMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Run;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.report.Summary;
import io.pgsoak.run.control.RunObserver;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Mirrors a run's frames and alerts into Micrometer. Every {@link Metric} shows up here by itself. */
public final class Meters implements RunObserver {

    /** A counter that its sampler has left out this many times in a row is gone, as is one of a dropped table. */
    private static final int MAX_MISSES = 3;

    /** A registered series. */
    private static final class Bound {
        final Meter meter;
        final DoubleConsumer update;
        int misses;

        Bound(Meter meter, DoubleConsumer update) {
            this.meter = meter;
            this.update = update;
        }
    }

    private final PrometheusMeterRegistry prometheus = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final MeterRegistry registry;
    private final RunMeters run;
    private final Map<String, Map<SeriesKey, Bound>> bySource = new HashMap<>();
    private final LatencyMeters latencies;

    /** For Prometheus alone. */
    public Meters() {
        this(null);
    }

    /** Takes a registry that gets the same meters as Prometheus. */
    public Meters(@Nullable MeterRegistry pushed) {
        registry = pushed == null ? prometheus : new CompositeMeterRegistry(Clock.SYSTEM, List.of(prometheus, pushed));
        run = new RunMeters(registry);
        latencies = new LatencyMeters(pushed);
        prometheus.getPrometheusRegistry().register(latencies);
        List.of(
                        new JvmMemoryMetrics(),
                        new JvmGcMetrics(),
                        new JvmThreadMetrics(),
                        new FileDescriptorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
    }

    /** The Prometheus text format. */
    public String scrape() {
        return prometheus.scrape();
    }

    @Override
    public void loadBegins(Run begun) {
        run.loadBegins(begun);
    }

    @Override
    public void advanced(EngineOutput output, RunStatus now, boolean stored) {
        run.advanced(output, now, stored);
        output.frames().stream()
                .filter(frame -> frame.resolution() == Resolution.RAW)
                .forEach(this::mirror);
        if (now.paused()) {
            remove(bySource.getOrDefault(Frame.LOAD, new HashMap<>()), bound -> bound.meter instanceof Gauge);
        }
    }

    /** Totals stay as they ended. Levels go, since nothing measures them any more. */
    @Override
    public void loadEnded() {
        run.loadEnded();
        bySource.values().forEach(series -> remove(series, bound -> bound.meter instanceof Gauge));
    }

    @Override
    public void runEnded(Summary summary) {
        run.runEnded(summary);
    }

    private void mirror(Frame frame) {
        Map<SeriesKey, Bound> series = bySource.computeIfAbsent(frame.source(), source -> new HashMap<>());
        // The levels of a sampler that has failed are unknown, but its totals stand.
        boolean failed = !frame.hasReadings();
        series.values().forEach(bound -> bound.misses += bound.meter instanceof Gauge ? MAX_MISSES : failed ? 0 : 1);
        frame.values().forEach((key, bucket) -> {
            Bound bound = series.computeIfAbsent(key, this::bind);
            bound.misses = 0;
            bound.update.accept(bucket.sum());
        });
        remove(series, bound -> bound.misses >= MAX_MISSES);
        frame.latencies().forEach(latencies::add);
    }

    private void remove(Map<SeriesKey, Bound> series, Predicate<Bound> gone) {
        series.values().stream().filter(gone).forEach(bound -> registry.remove(bound.meter));
        series.values().removeIf(gone);
    }

    private Bound bind(SeriesKey key) {
        Metric metric = key.metric();
        if (metric.kind() == Metric.Kind.COUNTER) {
            Counter counter = Counter.builder(PREFIX + metric.label())
                    .description(metric.description())
                    .tags(RunMeters.tags(key))
                    .register(registry);
            return new Bound(counter, counter::increment);
        }
        AtomicReference<Double> level = new AtomicReference<>(Double.NaN);
        return new Bound(
                Gauge.builder(PREFIX + metric.label(), () -> requireNonNull(level.get()))
                        .description(metric.description())
                        .tags(RunMeters.tags(key))
                        .register(registry),
                level::set);
    }
}
