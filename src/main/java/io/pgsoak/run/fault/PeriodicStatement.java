package io.pgsoak.run.fault;

import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongFunction;

/** A session that runs a statement at a steady pace, beside the workload. */
final class PeriodicStatement implements AutoCloseable {
    private final FaultSession session;
    private final ScheduledExecutorService thread =
            Executors.newSingleThreadScheduledExecutor(Threads.factory("repeater"));
    private final Future<?> turns;
    private volatile boolean closed;

    /** Takes the statement of each turn, counted from 0. */
    PeriodicStatement(Database database, Duration every, LongFunction<String> statement) {
        session = new FaultSession(database);
        AtomicLong turn = new AtomicLong();
        turns = thread.scheduleAtFixedRate(
                () -> session.execute(statement.apply(turn.getAndIncrement())),
                0,
                every.toMillis(),
                TimeUnit.MILLISECONDS);
    }

    /** Throws what ended it, if something has. */
    void requireRunning() throws InterruptedException {
        if (!closed && turns.isDone()) {
            Threads.result(turns);
        }
    }

    @Override
    public void close() {
        closed = true;
        thread.shutdownNow();
        session.abort();
    }
}
