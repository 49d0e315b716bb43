package io.pgsoak.run.notify;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The times that delivery keeps to.
 *
 * @param firstPause after a failure; it doubles up to {@code longestPause}
 * @param timeout for connecting and the answer together
 * @param reminder how often firing alerts are repeated to a receiver that needs it
 * @param flush how long delivery may hold up the end of the process
 */
public record RetryPolicy(
        Duration firstPause, Duration longestPause, Duration timeout, Duration reminder, Duration flush) {
    public static final RetryPolicy USUAL = new RetryPolicy(
            Duration.ofSeconds(1),
            Duration.ofMinutes(1),
            Duration.ofSeconds(10),
            Duration.ofMinutes(1),
            Duration.ofSeconds(5));

    /** The pause after so many failures in a row, jittered so that many senders do not come back in step. */
    Duration pause(int failures) {
        long millis = Math.min(longestPause.toMillis(), firstPause.toMillis() << Math.min(failures - 1, 20));
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis * 3 / 4, millis + 1));
    }
}
