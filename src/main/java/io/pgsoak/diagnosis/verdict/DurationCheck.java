package io.pgsoak.diagnosis.verdict;

import com.google.common.collect.Comparators;
import io.pgsoak.model.Format;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.util.Optional;

/** The run was long enough at its last rate, and saw enough checkpoints. */
final class DurationCheck {
    private static final Duration MIN_DURATION = Duration.ofMinutes(30);
    private static final Duration STOCK_CHECKPOINT_INTERVAL = Duration.ofMinutes(5);
    private static final int CHECKPOINTS = 4;

    private DurationCheck() {}

    static Optional<Assessment> assess(Evidence run) {
        return Optional.of(assess(run, forCheckpoints(run)));
    }

    /** For a record of load alone. */
    static Optional<Assessment> withoutCheckpoints(Evidence run) {
        return Optional.of(assess(run, Duration.ZERO));
    }

    private static Assessment assess(Evidence run, Duration forCheckpoints) {
        Duration elapsed = run.elapsed();
        long rateSince = (long) run.trend().rateSince();
        Duration needed = Comparators.max(MIN_DURATION.plusSeconds(rateSince), forCheckpoints);
        if (needed.compareTo(elapsed) <= 0) {
            return Assessment.ok("The load ran for " + Format.duration(elapsed) + ".");
        }
        return Assessment.tooShort(
                Comparators.max(MIN_DURATION, forCheckpoints).compareTo(elapsed) > 0
                        ? Format.duration(elapsed) + " is too short to show that vacuum and checkpoints keep up."
                        : "The last " + (run.trend().step().isPresent() ? "step" : "rate") + " was held for only "
                                + Format.duration(elapsed.minusSeconds(rateSince)) + ".",
                needed);
    }

    private static Duration forCheckpoints(Evidence run) {
        if (run.shortIntervals()) {
            return STOCK_CHECKPOINT_INTERVAL.multipliedBy(CHECKPOINTS + 1);
        }
        long seen = (long) run.total(Metric.CHECKPOINTS);
        if (seen >= CHECKPOINTS) {
            return Duration.ZERO;
        }
        Duration timeout = run.totals()
                .get(Metric.CHECKPOINT_TIMEOUT_SECONDS.of())
                .map(bucket -> Duration.ofSeconds((long) bucket.last()))
                .orElse(STOCK_CHECKPOINT_INTERVAL);
        Duration interval = seen > 1 ? Comparators.min(timeout, run.elapsed().dividedBy(seen)) : timeout;
        return Comparators.max(
                interval.multipliedBy(CHECKPOINTS + 1), run.elapsed().plus(interval));
    }
}
