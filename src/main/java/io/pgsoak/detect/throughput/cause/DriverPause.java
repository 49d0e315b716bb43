package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;

/** pgsoak itself stood still, so it sent no load. */
final class DriverPause {
    private DriverPause() {}

    static Optional<Explanation> explain(Contrast contrast) {
        SeriesKey pauses = Metric.DRIVER_PAUSE_SECONDS.of();
        double paused = contrast.slow().sum(pauses);
        double usually = contrast.hasUsual()
                ? contrast.usual().sum(pauses) / contrast.usual().seconds()
                : 0;
        double share = paused / contrast.slow().seconds() - usually;
        if (paused == 0 || share < contrast.fall() / 3) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.DRIVER_PAUSE,
                Explanation.Blame.ELSEWHERE,
                "pgsoak itself stood still for " + Words.millis(paused * 1000) + " of those "
                        + Words.seconds(contrast.slow().seconds()) + ".",
                "This says nothing about the server. Give pgsoak more memory or CPU, or a machine of its own."));
    }
}
