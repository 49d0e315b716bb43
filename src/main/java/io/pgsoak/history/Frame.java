package io.pgsoak.history;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Latency;
import io.pgsoak.model.Metric;
import io.pgsoak.model.SeriesKey;
import io.pgsoak.model.Tick;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Everything that one source measured in one interval of time. Where there is no frame, nothing is known. Its maps are
 * not copied, so whoever makes one must leave them alone.
 *
 * @param source {@link #LOAD}, or a sampler's name
 */
public record Frame(
        String source,
        Resolution resolution,
        Instant start,
        Map<SeriesKey, Bucket> values,
        Map<SeriesKey, Latency> latencies) {
    public static final String LOAD = "load";

    public Frame {
        values = Collections.unmodifiableMap(values);
        latencies = Collections.unmodifiableMap(latencies);
    }

    public static Frame of(Tick tick) {
        Map<SeriesKey, Bucket> values = new HashMap<>();
        Map<SeriesKey, Latency> latencies = new HashMap<>();
        values.put(Metric.THROUGHPUT_TPS.of(), Bucket.ofIncrease(tick.transactions(), tick.seconds()));
        values.put(
                Metric.ZERO_SECONDS.of(),
                Bucket.ofIncrease(tick.transactions() == 0 ? tick.seconds() : 0, tick.seconds()));
        if (tick instanceof Tick.Driven driven) {
            putDriven(driven, values, latencies);
        } else if (tick instanceof Tick.Watched watched) {
            values.put(Metric.TRANSACTIONS.of(Tick.Watched.TYPE, Tick.COMMITTED), inOneSecond(watched.committed()));
            values.put(Metric.TRANSACTIONS.of(Tick.Watched.TYPE, Tick.ROLLED_BACK), inOneSecond(watched.rolledBack()));
        } else if (tick instanceof Tick.Counted counted) {
            putCounted(counted, values);
        }
        latencies.values().removeIf(latency -> latency.count() == 0);
        return new Frame(LOAD, Resolution.RAW, tick.at(), values, latencies);
    }

    /**
     * For a second within which the load ran out. It counts for as long as its transactions would have taken at the rate
     * of the second before, so that totals stay whole and the idle rest of it is no dip.
     */
    public static Frame ofLast(Tick tick, double rateBefore) {
        Frame whole = of(tick);
        if (tick.transactions() >= rateBefore && tick.transactions() > 0) {
            return whole;
        }
        Map<SeriesKey, Bucket> values = new HashMap<>(whole.values);
        values.put(Metric.ZERO_SECONDS.of(), inOneSecond(0));
        values.remove(Metric.THROUGHPUT_TPS.of());
        if (tick.transactions() > 0) {
            values.put(Metric.THROUGHPUT_TPS.of(), Bucket.ofLevel(rateBefore).withSum(tick.transactions()));
        }
        return new Frame(LOAD, Resolution.RAW, tick.at(), values, whole.latencies);
    }

    /** The same with one more gauge. */
    public Frame with(SeriesKey gauge, double level) {
        Map<SeriesKey, Bucket> more = new HashMap<>(values);
        more.put(gauge, Bucket.ofLevel(level));
        return new Frame(source, resolution, start, more, latencies);
    }

    /** Whether it holds more than what sampling cost, which is all that a sampler that has failed reports. */
    public boolean hasReadings() {
        return values.size() > 1 || values.keySet().stream().anyMatch(key -> key.metric() != Metric.SAMPLING_SECONDS);
    }

    private static void putDriven(Tick.Driven tick, Map<SeriesKey, Bucket> values, Map<SeriesKey, Latency> latencies) {
        for (Tick.Operation operation : tick.operations()) {
            String type = operation.type();
            values.put(Metric.TRANSACTIONS.of(type, Tick.COMMITTED), inOneSecond(operation.committed()));
            values.put(Metric.TRANSACTIONS.of(type, Tick.ROLLED_BACK), inOneSecond(operation.rolledBack()));
            values.put(Metric.TRANSACTION_ERRORS.of(type), inOneSecond(operation.errors()));
            values.put(Metric.TRANSACTION_RETRIES.of(type), inOneSecond(operation.retries()));
            latencies.put(Metric.TRANSACTION_LATENCY_SECONDS.of(type), operation.response());
        }
        tick.rowsWritten().forEach((type, rows) -> values.put(Metric.ROWS_WRITTEN.of(type), inOneSecond(rows)));
        latencies.put(Metric.TRANSACTION_SERVICE_SECONDS.of(), tick.service());
        values.put(Metric.TRANSACTIONS_DROPPED.of(), inOneSecond(tick.dropped()));
        values.put(
                Metric.LONGEST_SILENCE_SECONDS.of(),
                Bucket.ofLevel((double) tick.longestSilence().toNanos() / 1e9));
        values.put(Metric.CLIENTS_CONNECTED.of(), Bucket.ofLevel(tick.clients().connected()));
        values.put(Metric.CLIENTS_CUT_OFF.of(), Bucket.ofLevel(tick.clients().cutOff()));
        values.put(Metric.TRANSACTIONS_UNKNOWN.of(), inOneSecond(tick.clients().unknownOutcomes()));
        Tick.Upkeep upkeep = tick.upkeep();
        if (upkeep != null) {
            values.put(
                    Metric.UPKEEP_TRANSACTIONS.of(),
                    inOneSecond(upkeep.transactions().committed()));
            values.put(
                    Metric.UPKEEP_ERRORS.of(), inOneSecond(upkeep.transactions().errors()));
            upkeep.rows().forEach((table, rows) -> values.put(Metric.UPKEEP_ROWS.of(table), inOneSecond(rows)));
            latencies.put(
                    Metric.UPKEEP_LATENCY_SECONDS.of(), upkeep.transactions().response());
        }
    }

    /** Other tools give means and no histograms, which is all that a {@link RunTrend} keeps of them. */
    private static void putCounted(Tick.Counted tick, Map<SeriesKey, Bucket> values) {
        Tick.Service service = tick.service();
        double count = tick.transactions();
        Double failed = service.failed();
        Double lag = service.lagSeconds();
        Double latency = service.latencySeconds() == null ? lag : service.latencySeconds();
        List<Tick.TypeSums> types = requireNonNullElse(
                service.types(),
                List.of(new Tick.TypeSums(
                        Tick.Counted.TYPE,
                        count,
                        count * requireNonNullElse(latency, 0.0),
                        requireNonNullElse(failed, 0.0))));
        for (Tick.TypeSums sums : types) {
            String type = sums.type();
            if (failed != null) {
                values.merge(
                        Metric.TRANSACTIONS.of(type, Tick.COMMITTED),
                        Bucket.ofIncrease(sums.done(), tick.seconds()),
                        Bucket::plus);
                values.merge(
                        Metric.TRANSACTION_ERRORS.of(type),
                        Bucket.ofIncrease(sums.failed(), tick.seconds()),
                        Bucket::plus);
            }
            if (latency != null && sums.done() > 0) {
                values.merge(
                        Metric.TRANSACTION_LATENCY_SECONDS.of(type),
                        Bucket.ofIncrease(sums.latencySeconds(), sums.done()),
                        Bucket::plus);
            }
        }
        if (latency != null && lag != null && count > 0) {
            values.put(Metric.TRANSACTION_SERVICE_SECONDS.of(), Bucket.ofIncrease((latency - lag) * count, count));
        }
    }

    private static Bucket inOneSecond(long count) {
        return Bucket.ofIncrease((double) count, 1);
    }
}
