package io.pgsoak.os;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.pgsoak.model.SoakException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;

/** Daemon threads, which do not keep the process alive. */
public final class Threads {
    private Threads() {}

    /** One that is not started yet. */
    public static Thread create(String name, Runnable work) {
        Thread thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }

    public static Thread start(String name, Runnable work) {
        Thread thread = create(name, work);
        thread.start();
        return thread;
    }

    /** A {@code %d} in the name stands for each thread's number. */
    public static ThreadFactory factory(String name) {
        return new ThreadFactoryBuilder().setNameFormat(name).setDaemon(true).build();
    }

    /** Waits for work on another thread, and throws its {@link SoakException} here. */
    public static <T> T result(Future<T> work) throws InterruptedException {
        try {
            return work.get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof SoakException known ? known : new IllegalStateException(e);
        }
    }
}
