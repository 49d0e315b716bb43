package io.pgsoak.run.drivers;

import com.google.common.collect.EvictingQueue;
import java.time.Instant;
import java.util.Queue;
import java.util.concurrent.TimeUnit;

/** The daemon's timeline as a driver sees it, by way of the store's clock. The driver's own wall clock plays no part. */
final class StoreClock {
    /** The median of these rides out a slow answer, and a step of the store's clock that the daemon has yet to allow for. */
    private static final int READINGS = 5;

    private final Queue<Long> leads = EvictingQueue.create(READINGS);
    private volatile long leadNanos;

    /** Hears what the timeline showed at some moment between two of {@link System#nanoTime}. */
    void compare(long micros, long askedNanos, long answeredNanos) {
        leads.add(micros * 1000 - (askedNanos + (answeredNanos - askedNanos) / 2));
        leadNanos = leads.stream().sorted().toList().get(leads.size() / 2);
    }

    Instant now() {
        return Instant.EPOCH.plusNanos(System.nanoTime() + leadNanos);
    }

    long second() {
        return now().getEpochSecond();
    }

    long nanoTimeAt(long second) {
        return TimeUnit.SECONDS.toNanos(second) - leadNanos;
    }
}
