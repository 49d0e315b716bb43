package io.pgsoak.run.tick;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;

/** A run's clock. It follows the monotonic clock, and takes only its labels from the wall clock. It never steps back. */
public final class RunClock {
    private static final Duration LEAST_STEP = Duration.ofSeconds(2);

    /** A clock that jumps further is more likely wrong, and labels that followed it could not come back. */
    private static final Duration LONGEST_FOLLOWED = Duration.ofDays(7);

    /**
     * A step of the wall clock, or a time in which the machine was suspended: the two look alike.
     *
     * @param skipped the whole seconds by which this clock has followed
     */
    record Step(Duration size, Duration skipped) {}

    private final InstantSource wall;
    private final long anchorNanoTime = System.nanoTime();
    private volatile Instant anchor;

    /** How far the wall clock was ahead when last compared. */
    private Duration lead;

    /** Even if the wall clock was set back, this one begins after what has been recorded. */
    public RunClock(InstantSource wall, Instant notBefore) {
        this.wall = wall;
        anchor = Collections.max(List.of(wall.instant(), notBefore));
        lead = Duration.between(anchor, wall.instant());
    }

    public Instant now() {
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

    /** Catches up with a wall clock that has stepped ahead, so that later times match the server's log. For one thread. */
    Optional<Step> compareWithWall() {
        Instant before = now();
        Duration ahead = Duration.between(before, wall.instant());
        Duration step = ahead.minus(lead);
        // If this thread stood still between the two readings, they cannot be compared.
        if (step.abs().compareTo(LEAST_STEP) < 0 || now().isAfter(before.plusMillis(100))) {
            return Optional.empty();
        }
        Duration skipped = ahead.isNegative() || ahead.compareTo(LONGEST_FOLLOWED) > 0
                ? Duration.ZERO
                : Duration.ofSeconds(ahead.plusMillis(500).toSeconds());
        anchor = anchor.plus(skipped);
        lead = ahead.minus(skipped);
        return Optional.of(new Step(step, skipped));
    }
}
