package io.pgsoak.engine;

import io.pgsoak.model.Latency;
import io.pgsoak.model.alert.Alert;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/**
 * A run at a glance, for the progress line and the metrics.
 *
 * @param left null for a run without an end
 * @param tps over the last few seconds, like the latency
 */
public record Status(
        Duration elapsed,
        @Nullable Duration left,
        double tps,
        Latency latency,
        OptionalDouble databaseBytes,
        OptionalDouble bloatBytes,
        long errors,
        List<Alert> firing,
        boolean paused) {}
