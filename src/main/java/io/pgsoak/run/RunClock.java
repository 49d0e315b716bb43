package io.pgsoak.run;

import com.google.common.collect.Comparators;
import io.pgsoak.os.Uptime;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A run's clock. It follows the monotonic clock, and takes only its labels from the wall clock. It never steps back. */
final class RunClock {
    private static final Duration MIN_STEP = Duration.ofSeconds(2);

    /** A clock that jumps further is more likely wrong, and labels that followed it could not come back. */
    private static final Duration MAX_FOLLOWED = Duration.ofDays(7);

    /** For the same reason, a step is followed only once it has lasted this long. */
    private static final Duration MIN_LASTED = Duration.ofMinutes(10);

    /**
     * What a comparison with the wall clock has found.
     *
     * @param size by how much the wall clock has just stepped, or for how long the machine was suspended; zero if neither
     * @param skipped the whole seconds by which this clock has followed, now or an earlier step
     */
    record Step(Duration size, Duration skipped) {}

    private final Supplier<Uptime> uptime;
    private final InstantSource wall;
    private final long anchorNanoTime;
    private volatile Instant anchor;

    /** How far the wall clock was ahead when last compared. */
    private Duration lead;

    /** When that last changed by a step, or this clock began. */
    private Uptime steppedAt;

    private Instant ownTimeAtStep;

    /** Even if the wall clock was set back, this one begins after what its run has recorded. */
    RunClock(InstantSource wall, Instant notBefore) {
        this(wall, Uptime::now, notBefore);
    }

    RunClock(InstantSource wall, Supplier<Uptime> uptime, Instant notBefore) {
        this.wall = wall;
        this.uptime = uptime;
        steppedAt = uptime.get();
        anchorNanoTime = System.nanoTime();
        anchor = Collections.max(List.of(wall.instant(), notBefore));
        lead = Duration.between(anchor, wall.instant());
        ownTimeAtStep = anchor;
    }

    Instant now() {
        return anchor.plusNanos(System.nanoTime() - anchorNanoTime);
    }

    long nanoTimeAt(Instant time) {
        return anchorNanoTime + Duration.between(anchor, time).toNanos();
    }

    /**
     * Catches up with a wall clock that is ahead, so that later times match the server's log: at once by the time that the
     * machine was suspended, and otherwise when the step has lasted. For one thread.
     */
    Optional<Step> compareWithWall() {
        Instant before = now();
        Duration ahead = Duration.between(before, wall.instant());
        Duration step = ahead.minus(lead);
        boolean stepped = step.abs().compareTo(MIN_STEP) >= 0;
        boolean behind = ahead.compareTo(MIN_STEP) >= 0 && ahead.compareTo(MAX_FOLLOWED) <= 0;
        if (!stepped && !behind) {
            return Optional.empty();
        }
        Uptime up = uptime.get();
        // If this thread was paused between the readings, they cannot be compared.
        if (now().isAfter(before.plusMillis(100))) {
            return Optional.empty();
        }
        Duration lasted = up.since(steppedAt);
        if (!stepped && lasted.compareTo(MIN_LASTED) < 0) {
            return Optional.empty();
        }
        Duration suspended = lasted.minus(Duration.between(ownTimeAtStep, before));
        Duration due = stepped ? Comparators.min(ahead, suspended) : ahead;
        Duration skipped = due.compareTo(MIN_STEP) < 0
                ? Duration.ZERO
                : Duration.ofSeconds(due.plusMillis(500).toSeconds());
        anchor = anchor.plus(skipped);
        lead = ahead.minus(skipped);
        steppedAt = up;
        ownTimeAtStep = before.plus(skipped);
        return Optional.of(new Step(stepped ? step : Duration.ZERO, skipped));
    }
}
