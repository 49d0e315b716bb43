package io.pgsoak.run.control;

import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A request to stop, such as a signal. Set-up is interrupted by it; a run sees it at its next tick and ends in order.
 */
public final class StopSignal {
    /** Work that gives up when its thread is interrupted. */
    @FunctionalInterface
    public interface Interruptible<T> {
        T call() throws InterruptedException;
    }

    /** Thrown out of work that was cut short. */
    public static final class Stopped extends RuntimeException {}

    private final CountDownLatch requested = new CountDownLatch(1);
    private final Set<StopSignal> children = Collections.newSetFromMap(new WeakHashMap<>());
    private @Nullable Thread interruptible;

    public synchronized void request() {
        requested.countDown();
        if (interruptible != null) {
            interruptible.interrupt();
        }
        children.forEach(StopSignal::request);
    }

    /** One for a part of the work. A request to this one reaches it too. */
    public synchronized StopSignal child() {
        StopSignal child = new StopSignal();
        children.add(child);
        if (isRequested()) {
            child.request();
        }
        return child;
    }

    public boolean isRequested() {
        return requested.getCount() == 0;
    }

    void await() throws InterruptedException {
        requested.await();
    }

    /** Waits, and throws {@link Stopped} if there is a request meanwhile. */
    public void sleep(Duration time) throws InterruptedException {
        if (requested.await(time.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new Stopped();
        }
    }

    /** Does work that a request cuts short. Whatever it throws after a request is put down to that. */
    public <T> T unlessRequested(Interruptible<T> work) {
        try {
            watch(Thread.currentThread());
            return work.call();
        } catch (InterruptedException e) {
            throw new Stopped();
        } catch (RuntimeException e) {
            throw isRequested() ? new Stopped() : e;
        } finally {
            unwatch();
        }
    }

    private synchronized void watch(Thread thread) {
        if (isRequested()) {
            throw new Stopped();
        }
        interruptible = thread;
    }

    private synchronized void unwatch() {
        interruptible = null;
        Thread.interrupted();
    }
}
