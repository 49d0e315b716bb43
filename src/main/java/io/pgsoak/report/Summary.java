package io.pgsoak.report;

import io.pgsoak.detect.Verdict;
import io.pgsoak.model.Run;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A run on one page. What is not known is null, never 0.
 *
 * @param secondsNeeded for a run that was too short, the length that should settle the verdict
 * @param remark why the run ended early, or why its data was not checked
 * @param seconds of load, without loading and gaps
 * @param newOrders as TPC-C counts them, with those that roll back by design
 * @param latencyMillis from when each transaction was due
 * @param serviceMillis from when each transaction was sent
 */
public record Summary(
        String id,
        Run.State state,
        Verdict.Answer verdict,
        String verdictReason,
        @Nullable Long secondsNeeded,
        @Nullable String remark,
        Instant startedAt,
        @Nullable Instant endedAt,
        String target,
        String serverVersion,
        String workload,
        double seconds,
        @Nullable Long plannedSeconds,
        long transactions,
        @Nullable Long newOrders,
        @Nullable Long committedNewOrders,
        long errors,
        long retries,
        long dropped,
        Throughput throughput,
        Percentiles latencyMillis,
        Percentiles serviceMillis,
        List<TransactionType> transactionTypes,
        Space space,
        List<Relation> relations,
        Wal wal,
        Checkpoints checkpoints,
        @Nullable Long autovacuums,
        @Nullable ConsistencyView consistency,
        List<Gap> gaps,
        List<AlertView> alerts) {

    /** Transactions a second, New-Orders a minute, and how the single seconds spread. */
    public record Throughput(
            @Nullable Double tps,
            @Nullable Double nopm,
            @Nullable Double cv,
            long zeroSeconds,
            @Nullable Double minTps,
            @Nullable Double maxTps) {}

    /** One type of transaction. */
    public record TransactionType(
            String type, long transactions, long rolledBack, long errors, long retries, Percentiles latencyMillis) {}

    /** The size of the whole database. */
    public record Space(
            @Nullable Long startBytes,
            @Nullable Long endBytes,
            @Nullable Long liveGrowthBytes,
            @Nullable Long bloatGrowthBytes) {}

    /** A table with its TOAST, or an index. */
    public record Relation(
            String name,
            String kind,
            long bytes,
            long startBytes,
            @Nullable Long bloatBytes,
            @Nullable Long deadRows,
            @Nullable Long autovacuums) {}

    /** WAL of the whole server, and its position at the first and the last sample. */
    public record Wal(
            @Nullable Long bytes,
            @Nullable String startLsn,
            @Nullable String endLsn,
            @Nullable Long records,
            @Nullable Long fullPageImages) {}

    /** Checkpoints that ran. */
    public record Checkpoints(
            @Nullable Long timed, @Nullable Long requested) {}

    /** Time in which pgsoak was not running. */
    public record Gap(Instant from, Instant to, String reason) {}
}
