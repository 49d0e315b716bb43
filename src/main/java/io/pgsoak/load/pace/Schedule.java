package io.pgsoak.load.pace;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * When each transaction of a fixed rate is due. That follows from its number alone, so a slow transaction never makes
 * the next one due later. Times are nanoseconds since the load began.
 */
public final class Schedule {
    static final long LONGEST_BACKLOG_NANOS = Duration.ofMinutes(2).toNanos();

    private final long fromNanos;
    private final Tempo tempo;
    private final AtomicLong next = new AtomicLong();

    public Schedule(double perSecond, long fromNanos) {
        this(new Tempo.Even(perSecond), fromNanos);
    }

    public Schedule(Tempo tempo, long fromNanos) {
        this.tempo = tempo;
        this.fromNanos = fromNanos;
    }

    /** Takes the next transaction, and returns when it is due. */
    public long claim() {
        // Half an interval in, so that no transaction is due on the edge between two ticks.
        return fromNanos + (long) tempo.nanosOf((double) next.getAndIncrement() + 0.5);
    }

    /** Takes the next transaction that is not due before a time, and returns when it is due. */
    public long claimFrom(long nanos) {
        skipTo(nanos);
        return claim();
    }

    /** Gives up the transactions that have waited too long, and returns how many. */
    public long trim(long nowNanos) {
        return skipTo(nowNanos - LONGEST_BACKLOG_NANOS);
    }

    /** At the end of the load, gives up the transactions that are over a second late, and returns how many. */
    public long abandon(long nowNanos) {
        return skipTo(nowNanos - TimeUnit.SECONDS.toNanos(1));
    }

    /** Gives up the unclaimed transactions that were due before a time, and returns how many. */
    public long skipTo(long nanos) {
        long first = (long) Math.ceil(tempo.transactionsBy((double) (nanos - fromNanos)) - 0.5);
        return Math.max(0, first - next.getAndAccumulate(first, Math::max));
    }
}
