package io.pgsoak.run.fault;

import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Idle sessions, each of which is replaced after fifteen seconds: one by one, or all together. */
public final class ConnectionPool implements AutoCloseable {
    private static final int SIZE = 15;

    private final Database database;
    private final Deque<FaultSession> sessions = new ArrayDeque<>();
    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(Threads.factory("pool"));
    private final Future<?> turns;
    private int second;
    private volatile boolean together;

    ConnectionPool(Database database) {
        this.database = database;
        turns = thread.scheduleAtFixedRate(this::turn, 0, 1, TimeUnit.SECONDS);
    }

    /** Takes false for the healthy twin. */
    public static Fault expiring(boolean together) {
        return Fault.intrusive("opens " + SIZE + " more sessions", target -> {
            ConnectionPool pool = target.pool();
            return () -> {
                pool.together = together;
                return () -> pool.together = false;
            };
        });
    }

    private synchronized void turn() {
        second = together ? second + 1 : 0;
        for (int due = !together ? 1 : second % SIZE == 1 ? SIZE : 0; due > 0 && !thread.isShutdown(); due--) {
            sessions.add(new FaultSession(database));
            if (sessions.size() > SIZE) {
                sessions.remove().close();
            }
        }
    }

    @Override
    public synchronized void close() {
        turns.cancel(false);
        thread.shutdown();
        sessions.forEach(FaultSession::close);
    }
}
