package io.pgsoak.load.pace;

import java.util.concurrent.atomic.AtomicLong;

/** The transactions that a run has yet to do. One that fails does not count, and is given back. */
public final class Quota {
    private final AtomicLong unclaimed = new AtomicLong();
    private final AtomicLong unfinished = new AtomicLong();
    private volatile boolean limited;

    /** Before any is claimed. Without this call there is no end. */
    public void limitTo(long transactions) {
        unclaimed.set(transactions);
        unfinished.set(transactions);
        limited = true;
    }

    public boolean claim() {
        return !limited || unclaimed.getAndUpdate(left -> Math.max(0, left - 1)) > 0;
    }

    public void settle(boolean finished) {
        if (limited && finished) {
            unfinished.decrementAndGet();
        } else if (limited) {
            unclaimed.incrementAndGet();
        }
    }

    public boolean isMet() {
        return limited && unfinished.get() == 0;
    }
}
