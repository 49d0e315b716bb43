package io.pgsoak.run;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A run's clock. It is set from the wall clock once, and then follows the monotonic one. */
final class Timeline {
    private final long anchorNanoTime = System.nanoTime();
    private final Instant anchor;

    /** Even if the wall clock was set back, this one begins after what has been recorded. */
    Timeline(Instant notBefore) {
        anchor = Collections.max(List.of(Instant.now(), notBefore));
    }

    Instant now() {
        return anchor.plusNanos(System.nanoTime() - anchorNanoTime);
    }

    long nanoTimeAt(Instant time) {
        return anchorNanoTime + Duration.between(anchor, time).toNanos();
    }

    void sleepUntil(Instant time) {
        long nanoTime = nanoTimeAt(time);
        for (long wait = nanoTime - System.nanoTime(); wait > 0; wait = nanoTime - System.nanoTime()) {
            LockSupport.parkNanos(wait);
        }
    }
}
