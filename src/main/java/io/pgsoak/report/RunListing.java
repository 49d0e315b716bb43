package io.pgsoak.report;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Run;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One line of the list of runs.
 *
 * @param differences its value for each setting in which the listed runs differ, those that best tell it apart first
 */
public record RunListing(
        String id,
        @Nullable String label,
        Run.State state,
        Verdict.Answer verdict,
        Instant startedAt,
        double seconds,
        @Nullable Double tps,
        @Nullable Double p99Millis,
        String target,
        String workload,
        List<Setting> differences) {
    /** How many differences a line has room for. */
    public static final int SHOWN = 3;

    /** A setting of the server or a key of the load. Its value is null where it was not set. */
    public record Setting(String name, @Nullable String value) {}

    /** By itself, and so with no differences. */
    public static RunListing of(Summary summary) {
        return new RunListing(
                summary.id(),
                summary.label(),
                summary.state(),
                summary.verdict(),
                summary.startedAt(),
                summary.seconds(),
                summary.throughput().tps(),
                summary.latencyMillis().p99(),
                summary.target(),
                summary.workload(),
                List.of());
    }

    public RunListing with(List<Setting> settings) {
        return new RunListing(
                id, label, state, verdict, startedAt, seconds, tps, p99Millis, target, workload, settings);
    }
}
