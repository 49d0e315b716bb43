package io.pgsoak.load.driver;

import java.util.concurrent.atomic.AtomicLong;

/** The transactions that a run has yet to do. One that fails does not count, and is given back. */
final class TransactionLimit {
    private final AtomicLong unclaimed = new AtomicLong();
    private final AtomicLong unfinished = new AtomicLong();
    private volatile boolean limited;

    /** Before any is claimed. Without this call there is no end. */
    void limitTo(long transactions) {
        unclaimed.set(transactions);
        unfinished.set(transactions);
        limited = true;
    }

    boolean claim() {
        return !limited || unclaimed.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }

    void settle(boolean finished) {
        if (limited && finished) {
            unfinished.decrementAndGet();
        } else if (limited) {
            unclaimed.incrementAndGet();
        }
    }

    boolean isMet() {
        return limited && unfinished.get() == 0;
    }
}
