package io.pgsoak.load.insert;

import io.pgsoak.load.workload.Terminal;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import org.jspecify.annotations.Nullable;

/** What the terminals of a run share: the step that it is in, and what has been done and is owed. */
final class InsertProgress {
    static final int LOAD = 0;
    static final int INDEX = 1;
    static final int INSERT = 2;

    private final InsertConfig config;
    private final Queue<String> builds = new ConcurrentLinkedQueue<>();
    private final AtomicInteger unbuilt = new AtomicInteger();
    private final AtomicLong lastBatch = new AtomicLong();
    private final AtomicLong inserted = new AtomicLong();
    private final AtomicLong paced = new AtomicLong();

    /** For each writer with a batch under way, a number that is below that batch's. */
    private final Map<Terminal, Long> underWay = new ConcurrentHashMap<>();

    private final AtomicLongArray owedBatches;
    private final AtomicLongArray deleted;
    private volatile int step;

    InsertProgress(InsertConfig config, List<PurchaseTable> tables) {
        this.config = config;
        owedBatches = new AtomicLongArray(tables.size());
        deleted = new AtomicLongArray(tables.size());
        for (SecondaryIndex index : SecondaryIndex.values()) {
            tables.forEach(table -> builds.add(index.create(table)));
        }
        unbuilt.set(builds.size());
    }

    int step() {
        return step;
    }

    void enter(int next) {
        step = next;
    }

    /** The server numbers the batches, so a resumed load knows how far it has come. */
    boolean isThrough() {
        return step == LOAD
                ? lastBatch.get() * config.batchRows() >= config.rows()
                : step == INDEX && unbuilt.get() == 0;
    }

    /** The statement for an index, which is then the caller's to build; null if all are taken. */
    @Nullable
    String takeBuild() {
        return builds.poll();
    }

    void built() {
        unbuilt.decrementAndGet();
    }

    void sending(Terminal writer) {
        underWay.put(writer, lastBatch.get());
    }

    void answered(Terminal writer) {
        underWay.remove(writer);
    }

    /** No batch up to this number is still to commit. */
    long lastSettledBatch() {
        long last = lastBatch.get();
        return underWay.values().stream().reduce(last, Math::min);
    }

    void inserted(InsertOperation operation, int table, long batch) {
        (operation == InsertOperation.INSERT ? inserted : paced).addAndGet(config.batchRows());
        lastBatch.accumulateAndGet(batch, Math::max);
        if (step >= INSERT) {
            owedBatches.incrementAndGet(table);
        }
    }

    boolean owesDelete(int table) {
        return owedBatches.get(table) > 0;
    }

    void deleted(int table, long rows) {
        owedBatches.decrementAndGet(table);
        deleted.addAndGet(table, rows);
    }

    Map<String, Long> takeInserted() {
        return Map.of(
                InsertOperation.INSERT.label(),
                inserted.getAndSet(0),
                InsertOperation.PACED_INSERT.label(),
                paced.getAndSet(0));
    }

    long takeDeleted(int table) {
        return deleted.getAndSet(table, 0);
    }
}
