package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.CauseContext;
import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** pgsoak itself was paused, so it sent no load. */
final class DriverPause {
    private DriverPause() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        SeriesKey driven = Metric.DRIVERS_SHARES_RATIO.of();
        double missing = comparison.slow().weight(driven) == 0
                ? 0
                : 1 - comparison.slow().mean(driven);
        if (missing > comparison.fall() / 5) {
            return Optional.of(new Explanation(
                    Cause.DRIVER_PAUSE,
                    Explanation.Blame.ELSEWHERE,
                    Format.percent(missing) + " of the load had no driver in that time.",
                    "This says nothing about the server. Look at the drivers' machines and logs."));
        }
        // A pause thins out the seconds on both sides of it, so those of the whole time count, and not just the slow
        // ones.
        CauseContext context = comparison.context();
        Instant from = Collections.max(
                List.of(comparison.from(), context.ago(context.window().multipliedBy(2))));
        double seconds = (double) Duration.between(from, context.now()).toSeconds();
        double paused = context.series(Metric.DRIVER_PAUSE_SECONDS.of()).sum(from, context.now());
        SlowPeriodComparison.Slowdown slowdown = comparison.slowdown();
        if (paused == 0
                || paused / seconds < comparison.fall() / 5
                || comparison.isHeldInTheServer()
                || (slowdown != null && !slowdown.fitsABusyHost())) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.DRIVER_PAUSE,
                Explanation.Blame.ELSEWHERE,
                "pgsoak itself was paused for " + Format.millis(paused * 1000) + " of the last "
                        + Format.seconds(seconds) + ".",
                "This says nothing about the server. Give pgsoak more memory or CPU, or a machine of its own."));
    }
}
