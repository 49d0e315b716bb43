package io.pgsoak.diagnosis.throughput;

import io.pgsoak.diagnosis.detect.Explanation;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.util.Optional;

/** The server did not answer even the probe, whose query needs no lock and no disk. */
final class ServerUnresponsive {
    private static final double MAX_ANSWERED = 0.4;

    private ServerUnresponsive() {}

    static Optional<Explanation> explain(SlowPeriodComparison comparison) {
        SeriesKey up = Metric.TARGET_UP.of();
        double answers = comparison.slow().sum(up);
        boolean usuallyAnswers = comparison.hasUsual()
                ? comparison.usual().sum(up)
                        > 2 * MAX_ANSWERED * comparison.usual().seconds()
                : comparison.context().series(up).lastAt(value -> value > 0).isPresent();
        if (!usuallyAnswers || answers > MAX_ANSWERED * comparison.slow().seconds()) {
            return Optional.empty();
        }
        return Optional.of(new Explanation(
                Cause.SERVER_UNRESPONSIVE,
                Explanation.Blame.SERVER,
                "The server answered " + Format.number(answers) + " of "
                        + Format.count(comparison.slow().seconds(), "probe")
                        + " in that time, while pgsoak itself ran on.",
                "Look for a stopped process, a paused or swapping host, or a network that drops packets."));
    }
}
