package io.pgsoak.load.driver;

import io.pgsoak.load.workload.Share;
import io.pgsoak.load.workload.Stage;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.LoadStep;
import java.util.Objects;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a driver's transactions fall due, as its rate, its schedule, its stage and its pauses change. Times are those of
 * the clients' pacer. Only the two pacers and {@link #heartbeat} are safe for several threads.
 */
final class RateController {
    private final Share share;

    /** How much of the rate is this driver's. */
    private final double fraction;

    private final LoadClock clients;

    /** The companions have a rate of their own, and rest in most stages. */
    private final LoadClock background = new LoadClock(null);

    private final Runnable wakeAll;
    private @Nullable Double rate;
    private @Nullable Stage stage;
    private @Nullable LongToDoubleFunction rates;
    private long secondsDone;
    private long abandoned;

    RateController(@Nullable Double rate, Share share, double fraction, Runnable wakeAll) {
        this.rate = rate;
        this.share = share;
        this.fraction = fraction;
        this.wakeAll = wakeAll;
        clients = new LoadClock(rate == null ? null : schedule(rate, 0));
    }

    LoadClock clients() {
        return clients;
    }

    LoadClock background() {
        return background;
    }

    LoadClock.State state() {
        return clients.phase().state();
    }

    void beginAt(long nanoTime) {
        clients.beginAt(nanoTime);
        background.beginAt(nanoTime);
    }

    void heartbeat() {
        clients.heartbeat();
        background.heartbeat();
    }

    void enter(Stage next, long now) {
        stage = next;
        restart(state(), now);
    }

    void follow(LongToDoubleFunction scheduled, long done) {
        rates = scheduled;
        secondsDone = done;
        restart(state(), 0);
    }

    /** Returns whether anything has changed. */
    boolean apply(LoadControlState controlState, long now) {
        LoadClock.State state = controlState.isPaused() ? LoadClock.State.PAUSED : LoadClock.State.RUNNING;
        boolean sameRate =
                Objects.equals(rate, controlState.rate()) && (rates == null || !controlState.rateSetByOperator());
        if (state() == LoadClock.State.ENDED || (state() == state && sameRate)) {
            return false;
        }
        rates = controlState.rateSetByOperator() ? null : rates;
        rate = controlState.rate();
        clients.resumeAt(now);
        restart(state, now);
        return true;
    }

    void hold(long now) {
        restart(LoadClock.State.HELD, now);
    }

    void release(long now) {
        clients.resumeAt(now);
        restart(LoadClock.State.RUNNING, now);
    }

    void dropBacklog(long now) {
        schedules().forEach(schedule -> schedule.skipTo(clients.nanos()));
        if (rates != null) {
            // The seconds of load have been paused meanwhile, and the clock has not.
            restart(state(), now);
        }
        clients.resumeAt(clients.nanos());
    }

    /** Counts a second as done, and returns how many transactions were dropped in it for a change of pace. */
    long endSecond() {
        long dropped = abandoned;
        abandoned = 0;
        secondsDone++;
        return dropped;
    }

    void end() {
        LoadClock.Phase ended = new LoadClock.Phase(LoadClock.State.ENDED, null);
        enter(ended, ended);
    }

    Stream<RateSchedule> schedules() {
        return Stream.of(clients, background)
                .flatMap(clock -> Stream.ofNullable(clock.phase().schedule()));
    }

    /** Begins the schedules afresh. An untimed step has none. */
    private void restart(LoadClock.State state, long now) {
        abandoned += schedules().mapToLong(schedule -> schedule.abandon(now)).sum();
        boolean timed = state == LoadClock.State.RUNNING && (stage == null || !stage.isUntimed());
        LoadStep.Pace pace = stage == null ? null : stage.pace();
        enter(
                new LoadClock.Phase(state, timed && rate != null ? schedule(rate, now) : null),
                timed && pace != null
                        ? new LoadClock.Phase(state, new RateSchedule(pace.transactionsPerSecond(), now))
                        : new LoadClock.Phase(state == LoadClock.State.ENDED ? state : LoadClock.State.PAUSED, null));
    }

    private RateSchedule schedule(double usual, long now) {
        LongToDoubleFunction scheduled = rates;
        long from = secondsDone;
        // The shares take turns, or their transactions would all fall due at the same moments.
        long stagger = (long) (((share.number() + 0.5) / share.of() - 0.5) * 1e9 / (usual * fraction));
        return scheduled == null
                ? new RateSchedule(usual * fraction, now + stagger)
                : new RateSchedule(
                        new RateCurve.Varying(second -> fraction * scheduled.applyAsDouble(from + second)), now);
    }

    private void enter(LoadClock.Phase phase, LoadClock.Phase ofBackground) {
        clients.enter(phase);
        background.enter(ofBackground);
        wakeAll.run();
    }
}
