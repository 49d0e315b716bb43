package io.pgsoak.diagnosis;

import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Metric;
import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A run in brief, for the progress line and the metrics.
 *
 * @param left null for a run without an end
 * @param lastSeconds the frames of the last few ticks, which are added up only if someone asks
 * @param evidence {@link Engine#evidence}, which may be asked only on the engine's thread
 */
public record RunStatus(
        Duration elapsed,
        @Nullable Duration left,
        List<Frame> lastSeconds,
        OptionalDouble databaseBytes,
        OptionalDouble bloatBytes,
        long errors,
        List<Alert> firing,
        boolean paused,
        Function<Boolean, Evidence> evidence) {
    static RunStatus of(
            RunProgress progress,
            RecentHistory recent,
            List<Alert> firing,
            boolean paused,
            Function<Boolean, Evidence> evidence) {
        OptionalDouble size = recent.get(Metric.DATABASE_SIZE_BYTES.of()).last();
        OptionalDouble bloat = recent.get(Metric.BLOAT_BYTES.of()).last();
        double measured =
                bloat.orElse(0) + recent.get(Metric.LIVE_BYTES.of()).last().orElse(0);
        // Shown beside the size of the database, bloat would mislead unless most of that has been measured.
        OptionalDouble shown = measured > size.orElse(0) / 2 ? bloat : OptionalDouble.empty();
        return new RunStatus(
                progress.elapsed(),
                progress.expectedLeft(),
                progress.lastTicks(),
                size,
                shown,
                progress.errors(),
                firing,
                paused,
                evidence);
    }

    public FrameSum lately() {
        FrameSum sum = new FrameSum();
        lastSeconds.forEach(sum::add);
        return sum;
    }
}
