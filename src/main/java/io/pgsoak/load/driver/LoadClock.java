package io.pgsoak.load.driver;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The load's clock, and what the workers are to do at present. Times are nanoseconds since the load began. */
final class LoadClock {
    /** A silence of the ticker this long is always a gap. */
    private static final long GAP_NANOS = Duration.ofSeconds(2).toNanos();

    private static final long UNWATCHED_NANOS = Duration.ofMillis(500).toNanos();

    /** Whether the workers work. */
    enum State {
        RUNNING,
        PAUSED,
        /** Like a pause, but the connections stay open. */
        HELD,
        ENDED
    }

    /**
     * A time with one state and one rate. A worker gives up whatever it waits for when another begins.
     *
     * @param schedule null for flat out
     */
    record Phase(State state, @Nullable RateSchedule schedule) {}

    private final AtomicReference<Phase> phase;
    private final WakeUpDelay wakeUpDelay = new WakeUpDelay();
    private final Semaphore resting = new Semaphore(0);
    private volatile long originNanos;
    private volatile long heartbeatNanos = Long.MAX_VALUE / 2;
    private volatile long wokeNanos;
    private volatile long resumedNanos;

    LoadClock(@Nullable RateSchedule schedule) {
        phase = new AtomicReference<>(new Phase(State.RUNNING, schedule));
    }

    void beginAt(long nanoTime) {
        originNanos = nanoTime;
    }

    long nanos() {
        return System.nanoTime() - originNanos;
    }

    Phase phase() {
        return requireNonNull(phase.get());
    }

    /** The caller must unpark the workers. */
    void enter(Phase next) {
        phase.set(next);
    }

    @SuppressWarnings("ReferenceEquality") // Two phases may be alike.
    boolean isIn(Phase expected) {
        return phase.get() == expected;
    }

    /** Returns true at that time, or false as soon as the phase is over. */
    boolean waitUntil(long nanos, Phase during) {
        while (isIn(during)) {
            long wait = nanos - nanos();
            if (wait <= 0) {
                return true;
            }
            LockSupport.parkNanos(wait);
        }
        return false;
    }

    /** Like {@link #waitUntil}, for a transaction. If it has to wait, it notes how late it wakes. */
    boolean waitUntilDue(long due, Phase during) {
        if (due <= nanos()) {
            return isIn(during);
        }
        boolean reached = waitUntil(due, during);
        if (reached) {
            wokeFor(due);
        }
        return reached;
    }

    /** Notes how late a client is for a transaction that it has waited for. */
    void wokeFor(long due) {
        long now = nanos();
        // Clients that run flat out wait only for the start.
        if (due > 0 && awakeSince(now) <= due) {
            wakeUpDelay.woke(now - due);
        }
    }

    /** Counts the workers that have come to rest since the load was held. */
    Semaphore resting() {
        return resting;
    }

    WakeUpDelay wakeUpDelay() {
        return wakeUpDelay;
    }

    /** Hears that what fell due until now is not owed. */
    void resumeAt(long now) {
        resumedNanos = now;
    }

    /** When the load last began again, after a pause or a gap. */
    long runningSince(long now) {
        return Math.max(resumedNanos, awakeSince(now));
    }

    /** Hears that this process is running. */
    void heartbeat() {
        long now = nanos();
        wokeNanos = awakeSince(now);
        heartbeatNanos = now;
    }

    /** Whether the ticker has fallen silent, so that more load would be counted in the wrong second. */
    boolean isUnwatched() {
        return nanos() - heartbeatNanos > UNWATCHED_NANOS;
    }

    /** When the last gap ended. A transaction that spans one is timed from there, since the server was not to blame. */
    long awakeSince(long now) {
        return now - heartbeatNanos > GAP_NANOS ? now : wokeNanos;
    }
}
