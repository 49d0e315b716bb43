package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.detect.Surroundings;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** pgsoak itself stood still, so it sent no load. */
final class DriverPause {
    private DriverPause() {}

    static Optional<Explanation> explain(Contrast contrast) {
        SeriesKey driven = Metric.DRIVERS_SHARES_RATIO.of();
        double missing =
                contrast.slow().weight(driven) == 0 ? 0 : 1 - contrast.slow().mean(driven);
        if (missing > contrast.fall() / 5) {
            return Optional.of(new Explanation(
                    Cause.DRIVER_PAUSE,
                    Explanation.Blame.ELSEWHERE,
                    Words.percent(missing) + " of the load had no driver in that time.",
                    "This says nothing about the server. Look at the drivers' machines and logs."));
        }
        // A pause thins out the seconds on both sides of it, so those of the whole time count, and not just the slow
        // ones.
        Surroundings scene = contrast.scene();
        Instant from = Collections.max(
                List.of(contrast.from(), scene.ago(scene.window().multipliedBy(2))));
        double seconds = (double) Duration.between(from, scene.now()).toSeconds();
        double paused = scene.series(Metric.DRIVER_PAUSE_SECONDS.of()).sum(from, scene.now());
        Contrast.Slowdown slowdown = contrast.slowdown();
        if (paused == 0
                || paused / seconds < contrast.fall() / 5
                || contrast.isHeldInTheServer()
                || (slowdown != null && !slowdown.fitsABusyHost())) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.DRIVER_PAUSE,
                Explanation.Blame.ELSEWHERE,
                "pgsoak itself stood still for " + Words.millis(paused * 1000) + " of the last "
                        + Words.seconds(seconds) + ".",
                "This says nothing about the server. Give pgsoak more memory or CPU, or a machine of its own."));
    }
}
