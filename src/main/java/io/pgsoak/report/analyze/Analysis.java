package io.pgsoak.report.analyze;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.report.AlertView;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What {@code analyze} finds in a run, or in several together.
 *
 * @param verdict at best inconclusive, since no file shows the server
 * @param startedAt null where the file has no dates; the times of alerts then count from the epoch
 * @param intervalSeconds the usual length of an interval
 * @param seconds the time that the intervals cover
 * @param unknownSeconds the time between them, which is neither counted nor judged
 * @param partialSeconds the time of first and last intervals that count only in the totals
 * @param errors null, like the means, where the file does not say
 * @param skipped transactions that the tool never sent, because they were too late
 * @param aborted the tool's own words; null if it did not give up
 * @param brokenLimits a sentence for each of the user's limits that was not kept
 * @param runs each run; empty where there is only this one
 */
public record Analysis(
        String format,
        Verdict.Answer verdict,
        List<Check> checks,
        @Nullable Instant startedAt,
        long intervals,
        int intervalSeconds,
        long seconds,
        long unknownSeconds,
        long partialSeconds,
        long transactions,
        @Nullable Long errors,
        long skipped,
        Throughput throughput,
        @Nullable Double meanLatencyMillis,
        @Nullable Double meanLagMillis,
        @Nullable String aborted,
        List<AlertView> alerts,
        List<String> brokenLimits,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Analysis> runs) {
    /**
     * The rate over the whole intervals.
     *
     * @param cv the population's coefficient of variation; null where nothing was done
     */
    record Throughput(double tps, @Nullable Double cv, long zeroSeconds) {}

    public Analysis {
        checks = List.copyOf(checks);
        alerts = List.copyOf(alerts);
        brokenLimits = List.copyOf(brokenLimits);
        runs = List.copyOf(runs);
    }

    public boolean fails() {
        return verdict == Verdict.Answer.UNSUSTAINABLE;
    }
}
