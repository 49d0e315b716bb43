package io.pgsoak.testing;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for something that must come. The limit only ends a test that has already failed. */
public final class Await {
    static final Duration LIMIT = Duration.ofMinutes(4);

    private Await() {}

    public static void until(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        for (long millis = 50; !condition.call(); millis = Math.min(400, millis + 25)) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Gave up waiting until " + what);
            }
            Thread.sleep(millis);
        }
    }
}
