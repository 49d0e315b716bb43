package io.pgsoak.report;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.history.Bucket;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The parts of a summary that say what the load did, and what it, its upkeep and the watching cost. */
record Costs(FrameSum totals) {
    private static final int MAX_WAITS = 10;

    /** With fewer, the cost of each would be mostly what the server does when it is idle. */
    private static final int MIN_TRANSACTIONS = 100;

    List<Summary.TransactionType> transactionTypes() {
        return totals.all(Metric.TRANSACTION_ERRORS).keySet().stream()
                .map(SeriesKey::subject)
                .map(type -> new Summary.TransactionType(
                        type,
                        count(Metric.TRANSACTIONS, type),
                        count(Metric.TRANSACTIONS, type, Tick.ROLLED_BACK),
                        count(Metric.TRANSACTION_ERRORS, type),
                        count(Metric.TRANSACTION_RETRIES, type),
                        Percentiles.of(totals.latency(Metric.TRANSACTION_LATENCY_SECONDS, type))))
                .sorted(Comparator.comparingLong(Summary.TransactionType::transactions)
                        .reversed())
                .toList();
    }

    Summary.@Nullable Rows rows() {
        Long written = totals.total(Metric.ROWS_WRITTEN);
        Bucket load = totals.get(Metric.THROUGHPUT_TPS.of()).orElse(null);
        return written == null || load == null ? null : new Summary.Rows(written, written / load.weight());
    }

    Summary.@Nullable Upkeep upkeep() {
        Long transactions = totals.total(Metric.UPKEEP_TRANSACTIONS);
        if (transactions == null) {
            return null;
        }
        Map<String, Long> rows = new TreeMap<>();
        totals.all(Metric.UPKEEP_ROWS).forEach((key, bucket) -> rows.put(key.subject(), Math.round(bucket.sum())));
        Latency times = totals.latency(Metric.UPKEEP_LATENCY_SECONDS);
        return new Summary.Upkeep(
                transactions,
                requireNonNullElse(totals.total(Metric.UPKEEP_ERRORS), 0L),
                times.totalSeconds(),
                rows,
                Percentiles.of(times));
    }

    Summary.PerTransaction perTransaction() {
        return new Summary.PerTransaction(
                each(totals.get(Metric.LIVE_GROWTH_BYTES.of()).map(Bucket::last)),
                each(totals.get(Metric.BLOAT_GROWTH_BYTES.of()).map(Bucket::last)),
                each(sum(Metric.WAL_BYTES.of())),
                each(sum(Metric.BUFFER_HITS.of())
                        .flatMap(hits -> sum(Metric.BUFFER_READS.of()).map(reads -> hits + reads))),
                each(sum(Metric.BUFFER_READS.of())),
                each(sum(Metric.SERVER_DISK_BYTES.of("read"))),
                each(sum(Metric.SERVER_DISK_BYTES.of("write"))),
                each(sum(Metric.HOST_CPU_SECONDS.of("postgres")).map(seconds -> seconds * 1e6)),
                each(sum(Metric.DRIVER_CPU_SECONDS.of()).map(seconds -> seconds * 1e6), 1));
    }

    /** The longest first. */
    List<Summary.Wait> waits() {
        Map<SeriesKey, Bucket> waits = totals.all(Metric.WAIT_SECONDS);
        double all = waits.values().stream().mapToDouble(Bucket::sum).sum();
        return waits.entrySet().stream()
                .filter(wait -> wait.getValue().sum() > 0)
                .map(wait -> new Summary.Wait(
                        wait.getKey().subject(), wait.getValue().sum() / all))
                .sorted(Comparator.comparingDouble(Summary.Wait::share).reversed())
                .limit(MAX_WAITS)
                .toList();
    }

    Summary.SamplingCost sampling() {
        Collection<Bucket> samplers = totals.all(Metric.SAMPLING_SECONDS).values();
        return new Summary.SamplingCost(
                totals.get(Metric.SAMPLING_CPU_SECONDS.of()).map(Bucket::mean).orElse(null),
                samplers.isEmpty()
                        ? null
                        : samplers.stream().mapToDouble(Bucket::mean).sum(),
                totals.total(Metric.SAMPLING_READ_BYTES));
    }

    private long count(Metric counter, String... labels) {
        return requireNonNullElse(totals.total(counter, labels), 0L);
    }

    private Optional<Double> sum(SeriesKey counter) {
        return totals.get(counter).map(Bucket::sum);
    }

    /** Drivers go on while the daemon is down, and nobody reads the server's counters then. */
    private @Nullable Double each(Optional<Double> amount) {
        return each(
                amount,
                totals.get(Metric.DRIVERS_REPORTING.of())
                        .flatMap(load -> totals.get(Metric.WAL_BYTES.of())
                                .map(sampled -> Math.min(1, sampled.weight() / load.weight())))
                        .orElse(1.0));
    }

    private @Nullable Double each(Optional<Double> amount, double shareSeen) {
        double transactions = shareSeen * (double) count(Metric.TRANSACTIONS);
        return transactions < MIN_TRANSACTIONS
                ? null
                : amount.map(all -> all / transactions).orElse(null);
    }
}
