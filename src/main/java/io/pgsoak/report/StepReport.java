package io.pgsoak.report;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Sets;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.RangeAggregate;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One step of a run by itself. An operation is a transaction, and counts in the step in which it finished.
 *
 * @param cv the variation of throughput between its seconds; null for an untimed step, such as an index build
 * @param rows null unless the workload counts them
 * @param pace null unless rows were to be written at a rate beside the load
 */
public record StepReport(
        int number,
        String name,
        Instant from,
        Instant to,
        double seconds,
        long operations,
        double operationsPerSecond,
        @Nullable Double cv,
        Summary.@Nullable Rows rows,
        @Nullable Pace pace,
        List<Summary.TransactionType> transactionTypes,
        Summary.@Nullable Upkeep upkeep,
        Sizes sizes,
        Buffers buffers,
        @Nullable Long checkpoints,
        @Nullable Long autovacuums,
        Cost cost,
        Cost perOperation) {
    private static final Set<Metric> READ = Sets.immutableEnumSet(
            Metric.THROUGHPUT_TPS,
            Metric.TRANSACTIONS,
            Metric.TRANSACTION_ERRORS,
            Metric.TRANSACTION_RETRIES,
            Metric.TRANSACTION_LATENCY_SECONDS,
            Metric.ROWS_WRITTEN,
            Metric.UPKEEP_TRANSACTIONS,
            Metric.UPKEEP_ERRORS,
            Metric.UPKEEP_ROWS,
            Metric.UPKEEP_LATENCY_SECONDS,
            Metric.DATABASE_SIZE_BYTES,
            Metric.RELATION_SIZE_BYTES,
            Metric.AUTOVACUUMS,
            Metric.WAL_BYTES,
            Metric.CHECKPOINTS,
            Metric.BGWRITER_BUFFERS,
            Metric.BGWRITER_HALTS,
            Metric.BUFFERS_ALLOCATED,
            Metric.HOST_CPU_SECONDS,
            Metric.SERVER_DISK_BYTES);

    /** The rows that paced transactions were to write, and those that they did. */
    public record Pace(double wantedRowsPerSecond, double achievedRowsPerSecond) {}

    /** At the end of the step. */
    public record Sizes(
            @Nullable Long tableBytes,
            @Nullable Long indexBytes,
            @Nullable Long databaseBytes) {}

    /**
     * The background writer's counters.
     *
     * @param written by who wrote them
     * @param halts rounds that it cut short
     */
    public record Buffers(
            Map<String, Long> written,
            @Nullable Long halts,
            @Nullable Long allocated) {}

    /** What the whole server used, with upkeep, vacuum and checkpoints. */
    public record Cost(
            @Nullable Double serverCpuMicros,
            @Nullable Double walBytes,
            @Nullable Double diskReadBytes,
            @Nullable Double diskWriteBytes) {}

    /** Those that have had a second of load. */
    static List<StepReport> all(RunHistory history) {
        List<LoadStep> steps = history.steps();
        List<StepReport> reports = new ArrayList<>();
        for (int i = 0; i < steps.size(); i++) {
            LoadStep step = steps.get(i);
            Instant to = i + 1 < steps.size() ? steps.get(i + 1).at() : history.end();
            FrameSum sum = RangeAggregate.of(history, step.at(), to, READ);
            sum.get(Metric.THROUGHPUT_TPS.of()).ifPresent(load -> reports.add(of(step, to, sum, load)));
        }
        return reports;
    }

    private static StepReport of(LoadStep step, Instant to, FrameSum sum, Bucket load) {
        Costs costs = new Costs(sum);
        LoadStep.Pace pace = step.pace();
        OptionalDouble variation = step.untimed() ? OptionalDouble.empty() : load.variation();
        Map<String, Long> written = new TreeMap<>();
        sum.all(Metric.BGWRITER_BUFFERS).forEach((key, bucket) -> written.put(key.subject(), Math.round(bucket.sum())));
        return new StepReport(
                step.number(),
                step.name(),
                step.at(),
                to,
                load.weight(),
                Math.round(load.sum()),
                load.mean(),
                variation.isPresent() ? variation.getAsDouble() : null,
                costs.rows(),
                pace == null
                        ? null
                        : new Pace(
                                pace.rowsPerSecond(),
                                requireNonNullElse(sum.total(Metric.ROWS_WRITTEN, pace.type()), 0L) / load.weight()),
                costs.transactionTypes().stream()
                        .filter(type -> type.transactions() + type.errors() > 0)
                        .toList(),
                costs.upkeep(),
                new Sizes(size(sum, "table"), size(sum, "index"), sum.last(Metric.DATABASE_SIZE_BYTES.of())),
                new Buffers(written, sum.total(Metric.BGWRITER_HALTS), sum.total(Metric.BUFFERS_ALLOCATED)),
                sum.total(Metric.CHECKPOINTS),
                sum.total(Metric.AUTOVACUUMS),
                cost(sum, 1),
                cost(sum, load.sum()));
    }

    private static @Nullable Long size(FrameSum sum, String kind) {
        return sum.latest(Metric.RELATION_SIZE_BYTES).entrySet().stream()
                .filter(relation -> relation.getKey().labels().get(1).equals(kind))
                .map(relation -> Math.round(relation.getValue()))
                .reduce(Long::sum)
                .orElse(null);
    }

    private static Cost cost(FrameSum sum, double operations) {
        return new Cost(
                each(sum, Metric.HOST_CPU_SECONDS.of("postgres"), operations / 1e6),
                each(sum, Metric.WAL_BYTES.of(), operations),
                each(sum, Metric.SERVER_DISK_BYTES.of("read"), operations),
                each(sum, Metric.SERVER_DISK_BYTES.of("write"), operations));
    }

    private static @Nullable Double each(FrameSum sum, SeriesKey counter, double parts) {
        return parts == 0
                ? null
                : sum.get(counter).map(bucket -> bucket.sum() / parts).orElse(null);
    }
}
