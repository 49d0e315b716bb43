package io.pgsoak.load;

import io.pgsoak.load.pace.Pacer;
import io.pgsoak.load.pace.Schedule;
import io.pgsoak.load.pace.Tempo;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Step;
import java.util.Objects;
import java.util.function.LongToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a driver's transactions fall due, as its rate, its schedule, its stage and its pauses change. Times are those of
 * the clients' pacer. Only the two pacers and {@link #beat} are safe for several threads.
 */
final class Pacing {
    private final Share share;

    /** How much of the rate is this driver's. */
    private final double fraction;

    private final Pacer clients;

    /** The companions have a rate of their own, and rest in most stages. */
    private final Pacer companions = new Pacer(null);

    private final Runnable wakeAll;
    private @Nullable Double rate;
    private @Nullable Stage stage;
    private @Nullable LongToDoubleFunction rates;
    private long secondsDone;
    private long abandoned;

    Pacing(@Nullable Double rate, Share share, double fraction, Runnable wakeAll) {
        this.rate = rate;
        this.share = share;
        this.fraction = fraction;
        this.wakeAll = wakeAll;
        clients = new Pacer(rate == null ? null : schedule(rate, 0));
    }

    Pacer clients() {
        return clients;
    }

    Pacer companions() {
        return companions;
    }

    Pacer.State state() {
        return clients.phase().state();
    }

    void beginAt(long nanoTime) {
        clients.beginAt(nanoTime);
        companions.beginAt(nanoTime);
    }

    void beat() {
        clients.beat();
        companions.beat();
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
    boolean steer(Regime regime, long now) {
        Pacer.State state = regime.isPaused() ? Pacer.State.PAUSED : Pacer.State.RUNNING;
        boolean sameRate = Objects.equals(rate, regime.rate()) && (rates == null || !regime.rateOrdered());
        if (state() == Pacer.State.ENDED || (state() == state && sameRate)) {
            return false;
        }
        rates = regime.rateOrdered() ? null : rates;
        rate = regime.rate();
        clients.resumeAt(now);
        restart(state, now);
        return true;
    }

    void forgiveBacklog(long now) {
        schedules().forEach(schedule -> schedule.skipTo(clients.nanos()));
        if (rates != null) {
            // The seconds of load have stood still meanwhile, and the clock has not.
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
        Pacer.Phase ended = new Pacer.Phase(Pacer.State.ENDED, null);
        enter(ended, ended);
    }

    Stream<Schedule> schedules() {
        return Stream.of(clients, companions)
                .flatMap(clock -> Stream.ofNullable(clock.phase().schedule()));
    }

    /** Begins the schedules afresh. A chore has none. */
    private void restart(Pacer.State state, long now) {
        abandoned += schedules().mapToLong(schedule -> schedule.abandon(now)).sum();
        boolean timed = state == Pacer.State.RUNNING && (stage == null || !stage.isChore());
        Step.Pace pace = stage == null ? null : stage.pace();
        enter(
                new Pacer.Phase(state, timed && rate != null ? schedule(rate, now) : null),
                timed && pace != null
                        ? new Pacer.Phase(state, new Schedule(pace.transactionsPerSecond(), now))
                        : new Pacer.Phase(state == Pacer.State.ENDED ? state : Pacer.State.PAUSED, null));
    }

    private Schedule schedule(double usual, long now) {
        LongToDoubleFunction scheduled = rates;
        long from = secondsDone;
        // The shares take turns, or their transactions would all fall due at the same moments.
        long stagger = (long) (((share.number() + 0.5) / share.of() - 0.5) * 1e9 / (usual * fraction));
        return scheduled == null
                ? new Schedule(usual * fraction, now + stagger)
                : new Schedule(new Tempo.Varying(second -> fraction * scheduled.applyAsDouble(from + second)), now);
    }

    private void enter(Pacer.Phase phase, Pacer.Phase ofCompanions) {
        clients.enter(phase);
        companions.enter(ofCompanions);
        wakeAll.run();
    }
}
