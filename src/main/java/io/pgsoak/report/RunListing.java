package io.pgsoak.report;

import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Run;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One line of the list of runs. */
public record RunListing(
        String id,
        Run.State state,
        Verdict.Answer verdict,
        Instant startedAt,
        double seconds,
        @Nullable Double tps,
        String target,
        String workload) {
    public static RunListing of(Summary summary) {
        return new RunListing(
                summary.id(),
                summary.state(),
                summary.verdict(),
                summary.startedAt(),
                summary.seconds(),
                summary.throughput().tps(),
                summary.target(),
                summary.workload());
    }
}
