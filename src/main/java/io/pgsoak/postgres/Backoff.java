package io.pgsoak.postgres;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Growing pauses between attempts. They are jittered, so that many clients do not come back in step. */
public final class Backoff {
    private static final long FIRST_MILLIS = 50;
    private static final long MAX_MILLIS = 2000;

    private long millis = FIRST_MILLIS;

    public Duration next() {
        long pause = ThreadLocalRandom.current().nextLong(millis / 2, millis + 1);
        millis = Math.min(MAX_MILLIS, millis * 2);
        return Duration.ofMillis(pause);
    }

    public void reset() {
        millis = FIRST_MILLIS;
    }
}
