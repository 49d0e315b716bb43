package io.pgsoak.load.driver;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * When each transaction of a fixed rate is due. That follows from its number alone, so a slow transaction never makes
 * the next one due later. Times are nanoseconds since the load began.
 */
final class RateSchedule {
    static final long MAX_BACKLOG_NANOS = Duration.ofMinutes(2).toNanos();

    private final long fromNanos;
    private final RateCurve rateCurve;
    private final AtomicLong next = new AtomicLong();

    RateSchedule(double perSecond, long fromNanos) {
        this(new RateCurve.Even(perSecond), fromNanos);
    }

    RateSchedule(RateCurve rateCurve, long fromNanos) {
        this.rateCurve = rateCurve;
        this.fromNanos = fromNanos;
    }

    /** Takes the next transaction, and returns when it is due. */
    long claim() {
        // Half an interval in, so that no transaction is due on the edge between two ticks.
        return fromNanos + (long) rateCurve.nanosOf((double) next.getAndIncrement() + 0.5);
    }

    /** Takes the next transaction that is not due before a time, and returns when it is due. */
    long claimFrom(long nanos) {
        skipTo(nanos);
        return claim();
    }

    /** Gives up the transactions that have waited too long, and returns how many. */
    long trim(long nowNanos) {
        return skipTo(nowNanos - MAX_BACKLOG_NANOS);
    }

    /** At the end of the load, gives up the transactions that are over a second late, and returns how many. */
    long abandon(long nowNanos) {
        return skipTo(nowNanos - TimeUnit.SECONDS.toNanos(1));
    }

    /** Gives up the unclaimed transactions that were due before a time, and returns how many. */
    long skipTo(long nanos) {
        long first = (long) Math.ceil(rateCurve.transactionsBy((double) (nanos - fromNanos)) - 0.5);
        return Math.max(0, first - next.getAndAccumulate(first, Math::max));
    }
}
