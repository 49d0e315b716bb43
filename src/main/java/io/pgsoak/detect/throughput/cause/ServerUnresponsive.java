package io.pgsoak.detect.throughput.cause;

import io.pgsoak.detect.Explanation;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Cause;
import java.util.Optional;

/** The server did not answer even the probe, whose query needs no lock and no disk. */
final class ServerUnresponsive {
    private static final double MOST_ANSWERED = 0.4;

    private ServerUnresponsive() {}

    static Optional<Explanation> explain(Contrast contrast) {
        SeriesKey up = Metric.TARGET_UP.of();
        double answers = contrast.slow().sum(up);
        boolean usuallyAnswers = contrast.hasUsual()
                ? contrast.usual().sum(up)
                        > 2 * MOST_ANSWERED * contrast.usual().seconds()
                : contrast.scene().series(up).lastAt(value -> value > 0).isPresent();
        if (!usuallyAnswers || answers > MOST_ANSWERED * contrast.slow().seconds()) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.SERVER_UNRESPONSIVE,
                Explanation.Blame.SERVER,
                "The server answered " + Words.number(answers) + " of "
                        + Words.count(contrast.slow().seconds(), "probe")
                        + " in that time, while pgsoak itself ran on.",
                "Look for a stopped process, a paused or swapping host, or a network that drops packets."));
    }
}
