package io.pgsoak.load.driver;

import java.time.Duration;
import java.util.concurrent.atomic.LongAdder;

/** How late the clients wake for the transactions that they wait for. That is the driver's doing, whatever the server's speed. */
public final class WakeUpDelay {
    private static final long LATE_NANOS = Duration.ofMillis(1).toNanos();

    private final LongAdder nanos = new LongAdder();
    private final LongAdder onTime = new LongAdder();
    private final LongAdder late = new LongAdder();

    void woke(long lateNanos) {
        nanos.add(lateNanos);
        (lateNanos > LATE_NANOS ? late : onTime).increment();
    }

    /** All the lateness so far. */
    public double seconds() {
        return (double) nanos.sum() / 1e9;
    }

    public long onTime() {
        return onTime.sum();
    }

    public long late() {
        return late.sum();
    }
}
