package io.pgsoak.report;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.diagnosis.throughput.DriverSaturationCheck;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.List;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * How pgsoak itself did over a whole run.
 *
 * @param limited whether it, and not the server, held the load back, over the run or for a while in it
 * @param latenessMillis how long after its due time a waiting client sent a transaction, on average
 * @param lateShare the share of those that were over a millisecond late
 */
public record DriverView(
        boolean limited,
        @Nullable String reason,
        @Nullable Double cpuCores,
        @Nullable Double latenessMillis,
        @Nullable Double lateShare) {

    static DriverView of(FrameSum totals, List<Alert> alerts) {
        ToDoubleFunction<SeriesKey> mean =
                key -> totals.get(key).map(Bucket::mean).orElse(Double.NaN);
        DriverSaturationCheck saturation = new DriverSaturationCheck(
                mean,
                totals.get(Metric.DRIVER_PAUSE_SECONDS.of()).map(Bucket::sum).orElse(0.0)
                        / totals.get(Metric.THROUGHPUT_TPS.of())
                                .map(Bucket::weight)
                                .orElse(Double.NaN));
        Optional<String> reason = saturation
                .explain()
                .map(Explanation::evidence)
                .or(() -> alerts.stream()
                        .filter(alert -> alert.name() == AlertName.DRIVER_SATURATED)
                        .findFirst()
                        .map(alert -> alert.diagnosis().evidence()));
        return new DriverView(
                reason.isPresent(),
                reason.orElse(null),
                known(mean.applyAsDouble(Metric.DRIVER_CPU_SECONDS.of())),
                known(saturation.latenessSeconds() * 1000),
                known(saturation.lateShare()));
    }

    private static @Nullable Double known(double value) {
        return Double.isFinite(value) ? value : null;
    }
}
