package io.pgsoak.testing;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for something that must come. The limit only ends a test that has already failed. */
public final class Await {
    private static final Duration LIMIT = Duration.ofMinutes(2);

    private Await() {}

    public static void until(String what, Callable<Boolean> condition) throws Exception {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!condition.call()) {
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError("Gave up waiting until " + what);
            }
            Thread.sleep(100);
        }
    }
}
