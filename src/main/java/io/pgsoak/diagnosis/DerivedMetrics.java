package io.pgsoak.diagnosis;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.diagnosis.stats.Forecast;
import io.pgsoak.diagnosis.stats.Stats;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Tick;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The series that are worked out from others: the variation of throughput, and the forecasts. */
final class DerivedMetrics {
    private static final long FINEST_SECONDS = 5;

    private final Config config;
    private Instant nextVariation = Instant.EPOCH;
    private double forecastAt;

    DerivedMetrics(Config config) {
        this.config = config;
    }

    /** The samples whose time has come. */
    List<Sample> due(DetectorContext context) {
        List<Sample> samples = new ArrayList<>();
        Instant at = context.tick().at();
        if (!at.isBefore(nextVariation)) {
            double[] rates = context.throughput(context.window());
            if (rates.length > 1) {
                nextVariation =
                        at.plusSeconds(Math.max(FINEST_SECONDS, context.window().toSeconds() / 20));
                samples.add(new Sample(
                        "analysis",
                        at,
                        List.of(new Reading(Metric.THROUGHPUT_VARIATION_RATIO.of(), Stats.variation(rates)))));
            }
        }
        if (context.trend().seconds() >= forecastAt && !(context.tick() instanceof Tick.Counted)) {
            forecastAt = context.trend().seconds() + (double) context.window().toSeconds();
            Forecasts forecasts = Forecasts.of(context.trend(), config.verdictSettings(), context.model());
            List<Reading> readings = new ArrayList<>();
            add("disk_full", forecasts.diskFull(), readings);
            add("wraparound", forecasts.wraparound(), readings);
            add("throughput_floor", forecasts.throughputFloor(), readings);
            samples.add(new Sample("forecasts", at, readings));
        }
        return samples;
    }

    private static void add(String event, Forecast forecast, List<Reading> readings) {
        BiConsumer<String, @Nullable Long> add = (bound, seconds) -> Optional.ofNullable(seconds)
                .ifPresent(known ->
                        readings.add(new Reading(Metric.FORECAST_SECONDS.of(event, bound), known.doubleValue())));
        add.accept("earliest", forecast.earliestSeconds());
        add.accept("likely", forecast.seconds());
        add.accept("latest", forecast.latestSeconds());
    }
}
