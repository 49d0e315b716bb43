package io.pgsoak.load.driver;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.os.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The threads on which clients work. A client has one for as long as it wants it, and may give it up for a while, so that
 * thousands of clients at a low rate need only a few.
 *
 * <p>Hundreds of busy threads would leave the clock, the samplers and the compiler a share of the CPU that is too small to work
 * with. So a crowd gets virtual threads where those serve, and otherwise a lower priority.
 */
final class ClientThreads {
    private static final int FEW_PER_CORE = 32;

    /** Before this version, a virtual thread that waits inside {@code synchronized} keeps its carrier from the others. */
    private static final int FIRST_GOOD_VERSION = 24;

    /** Each step of niceness divides a thread's share by this. */
    private static final double STEP = 1.25;

    /** A crowd gets the CPU of this many threads. With 16, a thousand clients did a tenth less. */
    private static final int WEIGHT_PER_CORE = 80;

    private static final Duration KEEP_IDLE = Duration.ofSeconds(10);

    /** What works on a thread. */
    @FunctionalInterface
    interface Client {
        long ENDED = -1;

        /** Returns for how many nanoseconds it needs no thread, or {@link #ENDED}. It may be called again sooner. */
        long work();
    }

    /** A client, and either the thread that it is on or the alarm that it waits for. */
    private static final class Place {
        final Client client;
        volatile @Nullable Thread thread;

        @Nullable
        Future<?> alarm;

        Place(Client client) {
            this.client = client;
        }
    }

    private final int few = FEW_PER_CORE * Runtime.getRuntime().availableProcessors();
    private final double crowding;
    private final boolean virtual;
    private final int ownNiceness = OsThread.current().niceness();
    private final List<Place> places = new ArrayList<>();
    private final Queue<OsThread> atOwnPriority = new ConcurrentLinkedQueue<>();
    private final ScheduledThreadPoolExecutor alarms = new ScheduledThreadPoolExecutor(1, Threads.factory("alarms"));
    private final ThreadPoolExecutor pool;
    private volatile CountDownLatch working = new CountDownLatch(0);
    private volatile long wakings;
    private volatile int count;

    /** Takes whether the clients wait in native code, which would hold a virtual thread's carrier too. */
    ClientThreads(int clients, boolean nativeSockets) {
        crowding = (double) clients / few;
        virtual = crowding > 1 && !nativeSockets && Runtime.version().feature() >= FIRST_GOOD_VERSION;
        alarms.setRemoveOnCancelPolicy(true);
        alarms.setKeepAliveTime(KEEP_IDLE.toSeconds(), TimeUnit.SECONDS);
        alarms.allowCoreThreadTimeOut(true);
        ThreadFactory threads = new ThreadFactoryBuilder()
                .setThreadFactory(virtual ? virtual() : this::platformThread)
                .setNameFormat("client-%d")
                .setDaemon(true)
                .build();
        pool = new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, KEEP_IDLE.toSeconds(), TimeUnit.SECONDS, new SynchronousQueue<>(), threads);
    }

    /** Whether there are so many clients that one with nothing to do should give its thread up. */
    boolean areShared() {
        return crowding > 1 && !virtual;
    }

    /** Returns once each has been given a thread. */
    void start(List<? extends Client> clients) {
        synchronized (this) {
            clients.forEach(client -> places.add(new Place(client)));
        }
        working = new CountDownLatch(clients.size());
        count = clients.size();
        places.forEach(place -> pool.execute(() -> run(place)));
    }

    /** How many clients have been started. */
    int count() {
        return count;
    }

    /** Has every client look at its orders again. */
    synchronized void wakeAll() {
        wakings = wakings + 1;
        for (Place place : places) {
            Future<?> alarm = place.alarm;
            if (alarm == null) {
                LockSupport.unpark(place.thread);
            } else if (alarm.cancel(false)) {
                place.alarm = alarms.submit(() -> resume(place));
            }
        }
    }

    /** Waits for the clients to end, and returns how many have not. */
    long awaitEnd(Duration timeout) {
        return Uninterruptibles.awaitUninterruptibly(working, timeout) ? 0 : working.getCount();
    }

    private void run(Place place) {
        while (true) {
            long seen = wakings;
            place.thread = Thread.currentThread();
            long idleNanos = Client.ENDED;
            try {
                idleNanos = place.client.work();
            } finally {
                place.thread = null;
                if (idleNanos == Client.ENDED) {
                    working.countDown();
                }
            }
            if (idleNanos == Client.ENDED || rest(place, idleNanos, seen)) {
                return;
            }
        }
    }

    /** False if the clients have been woken since this one last looked. */
    private synchronized boolean rest(Place place, long nanos, long seen) {
        if (wakings != seen) {
            return false;
        }
        place.alarm = alarms.schedule(() -> resume(place), nanos, TimeUnit.NANOSECONDS);
        return true;
    }

    /** An alarm that is cancelled as it rings is followed by a second, which must not give the client a second thread. */
    private void resume(Place place) {
        synchronized (this) {
            if (place.alarm == null) {
                return;
            }
            place.alarm = null;
        }
        pool.execute(() -> run(place));
    }

    private Thread platformThread(Runnable work) {
        return new Thread(() -> {
            OsThread own = OsThread.current();
            if (crowding > 1) {
                atOwnPriority.add(own);
                if (pool.getPoolSize() > few) {
                    alarms.execute(this::lowerPriorities);
                }
            }
            try {
                work.run();
            } finally {
                atOwnPriority.remove(own);
            }
        });
    }

    private void lowerPriorities() {
        List<OsThread> threads = new ArrayList<>();
        for (OsThread next = atOwnPriority.poll(); next != null; next = atOwnPriority.poll()) {
            threads.add(next);
        }
        OsThread.setNiceness(
                threads,
                ownNiceness
                        + (int) Math.round(
                                Math.log(Math.max(STEP, crowding * FEW_PER_CORE / WEIGHT_PER_CORE)) / Math.log(STEP)));
    }

    /** By reflection, since pgsoak is compiled for Java 17. */
    private static ThreadFactory virtual() {
        try {
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(Thread.class.getMethod("ofVirtual").invoke(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this JVM has no virtual threads", e);
        }
    }
}
