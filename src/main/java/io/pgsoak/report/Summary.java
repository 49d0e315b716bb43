package io.pgsoak.report;

import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.diagnosis.projection.ProjectionScore;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Fidelity;
import io.pgsoak.diagnosis.verdict.LimitResult;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Aged;
import io.pgsoak.model.MemoryLimit;
import io.pgsoak.model.Run;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A run on one page. What is not known is null, never 0.
 *
 * @param label what the user called it
 * @param checks those that apply
 * @param notCovered what no check speaks for
 * @param secondsNeeded for a run that was too short, the length that should settle the verdict
 * @param remark why the run ended early, or why its data was not checked
 * @param notUndone the actions of the schedule that were still in force when it ended
 * @param failedActions the actions of the schedule that failed, and so did not disturb the run as planned
 * @param seconds of load, without loading and gaps
 * @param newOrders as TPC-C counts them, with those that roll back by design
 * @param unknownOutcomes transactions that were sent but never answered; they are neither done nor errors
 * @param commitsLost those of the acknowledged ones that are known to be gone; null if that could not be checked
 * @param rows null unless the workload counts them
 * @param fidelity null unless the load is a twin of a captured one
 * @param steps empty for a run whose load is the same throughout
 * @param cluster null for a run on one server
 * @param projection of its load over 30 days; null if it gives no basis for one
 * @param projectionScore null until it has gone on for twice as long as it took to make a projection of itself
 * @param orders what an operator, the guard or a broken limit did to the run
 * @param latencyMillis from when each transaction was due
 * @param serviceMillis from when each transaction was sent
 */
public record Summary(
        String id,
        @Nullable String label,
        Run.State state,
        Verdict.Answer verdict,
        String verdictReason,
        List<Check> checks,
        List<String> notCovered,
        @Nullable Long secondsNeeded,
        @Nullable String remark,
        List<String> notUndone,
        List<String> failedActions,
        Instant startedAt,
        @Nullable Instant endedAt,
        String target,
        String serverVersion,
        String workload,
        @Nullable Aged aged,
        @Nullable MemoryLimit memory,
        double seconds,
        @Nullable Long plannedSeconds,
        long transactions,
        @Nullable Long newOrders,
        @Nullable Long committedNewOrders,
        @Nullable Long errors,
        @Nullable Long unknownOutcomes,
        @Nullable Long commitsLost,
        @Nullable Long retries,
        @Nullable Long dropped,
        Throughput throughput,
        @Nullable Rows rows,
        Percentiles latencyMillis,
        Percentiles serviceMillis,
        List<TransactionType> transactionTypes,
        List<StatementView> statements,
        @Nullable Fidelity fidelity,
        List<StepReport> steps,
        @Nullable Upkeep upkeep,
        Space space,
        List<Relation> relations,
        @Nullable ClusterView cluster,
        PerTransaction perTransaction,
        Wal wal,
        Checkpoints checkpoints,
        @Nullable Long autovacuums,
        @Nullable Long cancelledAutovacuums,
        List<Wait> waits,
        SamplingCost sampling,
        DriverView driver,
        List<Unavailable> unavailable,
        @Nullable ConsistencyView consistency,
        List<Gap> gaps,
        List<Outage> outages,
        long serverRestarts,
        List<Order> orders,
        List<LimitResult> limits,
        Freezing freezing,
        Forecasts forecasts,
        @Nullable ProjectionView projection,
        @Nullable ProjectionScore projectionScore,
        List<AlertView> alerts) {

    /** Transactions a second, New-Orders a minute, and how the single seconds spread. */
    public record Throughput(
            @Nullable Double tps,
            @Nullable Double nopm,
            @Nullable Double cv,
            long zeroSeconds,
            @Nullable Double minTps,
            @Nullable Double maxTps) {}

    /** The rows that the load has committed. */
    public record Rows(long written, double perSecond) {}

    /** One type of transaction. */
    public record TransactionType(
            String type, long transactions, long rolledBack, long errors, long retries, Percentiles latencyMillis) {}

    /** The work that held the live data level. It counts in none of the transactions, the rate and the latency. */
    public record Upkeep(
            long transactions,
            long errors,
            double busySeconds,
            Map<String, Long> rowsDeleted,
            Percentiles latencyMillis) {}

    /**
     * The size of the whole database, and the split of the relations in it that were measured, with their share of the
     * watched ones' bytes.
     *
     * @param growthBytes by part, with the {@code other} that makes them add up to the database's
     */
    public record Space(
            @Nullable Long startBytes,
            @Nullable Long endBytes,
            @Nullable Long liveGrowthBytes,
            @Nullable Long bloatGrowthBytes,
            @Nullable Long liveBytes,
            @Nullable Long bloatBytes,
            @Nullable Double measuredShare,
            Map<String, Long> growthBytes) {}

    /**
     * A table with its TOAST, or an index, as of the last sample.
     *
     * @param bloatBytes what rebuilding it would give back
     * @param bloatAgeSeconds how long before that sample it was measured; the figures follow its counters from there
     * @param unexplainedBytes where bloat is not measured, its growth beyond what its table's rows explain
     * @param toastDeadRows null, like {@code toastAutovacuums}, unless it has a TOAST table in use
     * @param hotShare the share of its updates in this run that were heap-only
     */
    public record Relation(
            String name,
            String kind,
            long bytes,
            long startBytes,
            @Nullable Long liveBytes,
            @Nullable Long bloatBytes,
            @Nullable String bloatMethod,
            @Nullable Long bloatAgeSeconds,
            @Nullable Long liveRows,
            @Nullable Long deadRows,
            @Nullable Double hotShare,
            @Nullable Long autovacuums,
            @Nullable Long unexplainedBytes,
            @Nullable Long toastDeadRows,
            @Nullable Long toastAutovacuums) {}

    /** What one transaction cost, upkeep, vacuum and checkpoints included. The disk figures are of the server's own processes. */
    public record PerTransaction(
            @Nullable Double liveBytes,
            @Nullable Double bloatBytes,
            @Nullable Double walBytes,
            @Nullable Double buffers,
            @Nullable Double bufferReads,
            @Nullable Double diskReadBytes,
            @Nullable Double diskWriteBytes,
            @Nullable Double serverCpuMicros,
            @Nullable Double driverCpuMicros) {}

    /** A wait, and its share of the time that sessions were active. */
    public record Wait(String name, double share) {}

    /**
     * What watching cost: the server's CPU in cores, the time that samplers were busy for each second, and bytes read
     * for bloat.
     */
    record SamplingCost(
            @Nullable Double serverCores,
            @Nullable Double busyRatio,
            @Nullable Long readBytes) {}

    /** Something that could not be measured, and how to get it. */
    public record Unavailable(String what, String remedy) {}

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

    /**
     * Time in which the target did not serve the load.
     *
     * @param recoverySeconds from its beginning until throughput was back; null if that was not seen
     */
    public record Outage(
            Instant from,
            Instant to,
            String kind,
            long seconds,
            @Nullable Long recoverySeconds,
            String text) {}

    /** A pause, its end, a change of the rate, a stop or a note. */
    public record Order(Instant at, String kind, String by, String text) {}

    /** Time in which pgsoak was not running, or its load was paused. */
    public record Gap(Instant from, Instant to, String reason) {}
}
