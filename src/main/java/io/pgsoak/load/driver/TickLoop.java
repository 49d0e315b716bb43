package io.pgsoak.load.driver;

import com.google.common.collect.Comparators;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Takes a tick from the load on each whole second, and passes commands on to it. It needs a thread to itself. */
public abstract class TickLoop {
    private static final Duration MAX_SLEEP = Duration.ofMillis(50);

    /**
     * A second that is over.
     *
     * @param present the whole second that it is now; later than this one's end if the process slept through some
     * @param stood for how long the process was paused
     * @param state as it was in this second
     * @param next as it is from now on
     * @param tick null in a pause
     */
    public record Second(
            Instant at,
            Instant present,
            Duration stood,
            LoadControlState state,
            LoadControlState next,
            @Nullable Tick tick,
            boolean last) {
        public boolean skippedSeconds() {
            return present.isAfter(at.plusSeconds(1));
        }
    }

    protected abstract Instant now();

    protected abstract long nanoTimeAt(Instant time);

    protected abstract LoadControlState controlState();

    /** Whether the load is to end with the second that is just over. */
    protected abstract boolean ends(Instant present, Duration stood, boolean paused);

    /** Returns the time of the next. */
    protected abstract Instant accept(Second second);

    /** Whether the clients may go on after the process has been paused for so long. */
    protected boolean mayGoOnAfter(Duration stood) {
        return true;
    }

    /** Returns when the load has ended. */
    public final void run(TickSource source, Instant start) {
        LoadControlState state = controlState();
        source.apply(state);
        source.start(nanoTimeAt(start));
        for (Instant at = start; ; ) {
            Instant end = at.plusSeconds(1);
            Duration stood = sleepUntil(end, source);
            Instant present = Comparators.max(end, now().truncatedTo(ChronoUnit.SECONDS));
            LoadControlState during = state;
            state = controlState();
            if (present.isAfter(end)) {
                source.dropBacklog();
            }
            boolean last = ends(present, stood, during.isPaused());
            if (!last) {
                source.apply(state);
            }
            Tick tick = during.isPaused() ? null : last ? source.lastTick(at) : source.tick(at);
            at = accept(new Second(at, present, stood, during, state, tick, last));
            if (last) {
                source.close();
                return;
            }
        }
    }

    /** Sleeps in short steps, and returns how long it overslept in those where this process must have been paused. */
    private Duration sleepUntil(Instant end, TickSource source) {
        Duration stood = Duration.ZERO;
        for (long now = System.nanoTime(); now - nanoTimeAt(end) < 0; ) {
            long due = now + Math.min(nanoTimeAt(end) - now, MAX_SLEEP.toNanos());
            LockSupport.parkNanos(due - now);
            now = System.nanoTime();
            stood = now - due > MAX_SLEEP.toNanos() ? stood.plusNanos(now - due) : stood;
            if (mayGoOnAfter(stood)) {
                source.heartbeat();
            }
        }
        return stood;
    }
}
