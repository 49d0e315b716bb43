package io.pgsoak.load.driver;

import io.pgsoak.load.workload.Terminal;
import io.pgsoak.model.Latency;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.Recorder;
import org.jspecify.annotations.Nullable;

/** Where all workers record, without locks or allocation, and from where one thread takes a tick each second. */
final class TransactionRecorder {
    private static final long MAX_MICROS = TimeUnit.DAYS.toMicros(1);

    /** A transaction is counted by its histogram alone, so that a tick's counts and its latencies always agree. */
    private static final class Timer {
        private final Recorder recorder = new Recorder(MAX_MICROS, Latency.SIGNIFICANT_DIGITS);
        private Histogram interval = recorder.getIntervalHistogram();

        void record(long nanos) {
            recorder.recordValue(Math.max(0, Math.min(MAX_MICROS, nanos / 1000)));
        }

        Histogram take() {
            interval = recorder.getIntervalHistogram(interval);
            return interval;
        }
    }

    private record Column(
            String type, Timer committed, Timer rolledBack, Timer failed, Timer unknown, AtomicLong retries) {}

    private final List<Column> columns;
    private final Timer service = new Timer();
    private final AtomicLong lastFinishNanos = new AtomicLong();
    private final AtomicLong longestSilenceNanos = new AtomicLong();
    private final AtomicInteger connected = new AtomicInteger();
    private final AtomicInteger cutOff = new AtomicInteger();
    private final AtomicInteger maxCutOff = new AtomicInteger();
    private volatile String lastError = "";
    private long unknownOutcomes;

    TransactionRecorder(List<String> types) {
        columns = types.stream()
                .map(type -> new Column(type, new Timer(), new Timer(), new Timer(), new Timer(), new AtomicLong()))
                .toList();
    }

    void finished(int type, Terminal.Outcome outcome, long dueNanos, long sentNanos, long nowNanos) {
        Column column = columns.get(type);
        (outcome == Terminal.Outcome.COMMITTED ? column.committed : column.rolledBack).record(nowNanos - dueNanos);
        service.record(nowNanos - sentNanos);
        long silence = nowNanos - lastFinishNanos.getAndSet(nowNanos);
        if (silence > longestSilenceNanos.get()) {
            longestSilenceNanos.accumulateAndGet(silence, Math::max);
        }
    }

    /** Its time counts too: leaving out the transaction that hung until it was cut off would flatter the server. */
    void failed(int type, boolean outcomeUnknown, String error, long dueNanos, long nowNanos) {
        explain(error);
        Column column = columns.get(type);
        (outcomeUnknown ? column.unknown : column.failed).record(nowNanos - dueNanos);
    }

    void explain(String error) {
        lastError = error;
    }

    /** For after a time in which no transaction was meant to finish. */
    void forgetSilence(long nowNanos) {
        lastFinishNanos.set(nowNanos);
        longestSilenceNanos.set(0);
    }

    /** For after a pause, before which clients may have been cut off. */
    void forgetCutOff() {
        maxCutOff.set(cutOff.get());
    }

    void cutOffChanged(int by) {
        maxCutOff.accumulateAndGet(cutOff.addAndGet(by), Math::max);
    }

    void retried(int type) {
        columns.get(type).retries.incrementAndGet();
    }

    void connectionsChanged(int by) {
        connected.addAndGet(by);
    }

    int connected() {
        return connected.get();
    }

    /** Takes all that was recorded since the last tick. */
    Tick.Driven take(
            Instant second,
            long nowNanos,
            long dropped,
            int clientsConnected,
            Tick.@Nullable Upkeep upkeep,
            Map<String, Long> rowsWritten) {
        List<Tick.Operation> operations = takeOperations();
        long silence = Math.max(longestSilenceNanos.getAndSet(0), nowNanos - lastFinishNanos.get());
        return new Tick.Driven(
                second,
                operations,
                Latency.ofMicros(service.take()),
                dropped,
                Duration.ofNanos(silence),
                new Tick.Clients(clientsConnected, maxCutOff.getAndSet(cutOff.get()), unknownOutcomes),
                lastError,
                upkeep,
                rowsWritten);
    }

    List<Tick.Operation> takeOperations() {
        List<Tick.Operation> operations = new ArrayList<>();
        unknownOutcomes = 0;
        for (Column column : columns) {
            Histogram response = column.committed.take();
            Histogram rolledBack = column.rolledBack.take();
            long committed = response.getTotalCount();
            Histogram failed = column.failed.take();
            response.add(rolledBack);
            response.add(failed);
            Histogram unknown = column.unknown.take();
            unknownOutcomes += unknown.getTotalCount();
            response.add(unknown);
            operations.add(new Tick.Operation(
                    column.type,
                    committed,
                    rolledBack.getTotalCount(),
                    failed.getTotalCount(),
                    column.retries.getAndSet(0),
                    Latency.ofMicros(response)));
        }
        return operations;
    }
}
