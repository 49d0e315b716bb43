package io.pgsoak.load.driver;

import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;

/**
 * Starts the clients' threads. Hundreds of busy ones would leave the clock, the samplers and the compiler a share of the CPU
 * that is too small to work with. So many clients get virtual threads where those serve, and otherwise a lower priority.
 */
final class ClientThreads {
    private static final int FEW_PER_CORE = 32;
    /** Before this version, a virtual thread that waits inside {@code synchronized} keeps its carrier from the others. */
    private static final int FIRST_GOOD_VERSION = 24;
    /** Each step of niceness divides a thread's share by this. */
    private static final double STEP = 1.25;

    private ClientThreads() {}

    /**
     * Starts a thread for each client.
     *
     * @param nativeSockets whether they wait in native code, which would hold a virtual thread's carrier too
     */
    static List<Thread> start(List<? extends Runnable> clients, boolean nativeSockets) {
        double crowding =
                (double) clients.size() / FEW_PER_CORE / Runtime.getRuntime().availableProcessors();
        boolean virtual = crowding > 1 && !nativeSockets && Runtime.version().feature() >= FIRST_GOOD_VERSION;
        List<Thread> threads = clients.stream()
                .map(new ThreadFactoryBuilder()
                        .setThreadFactory(virtual ? virtual() : Thread::new)
                        .setNameFormat("client-%d")
                        .setDaemon(true)
                        .build()::newThread)
                .toList();
        // From a thread of their own, whose priority they inherit.
        FutureTask<Boolean> starting = new FutureTask<>(
                () -> {
                    if (crowding > 1 && !virtual) {
                        OsThread.current().lowerPriority((int) Math.round(Math.log(2 * crowding) / Math.log(STEP)));
                    }
                    threads.forEach(Thread::start);
                },
                true);
        new Thread(starting, "client-starter").start();
        Futures.getUnchecked(starting);
        return threads;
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
