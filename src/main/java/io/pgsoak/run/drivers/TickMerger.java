package io.pgsoak.run.drivers;

import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Tick;
import io.pgsoak.postgres.Sql;
import io.pgsoak.store.Store;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.OptionalLong;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Turns the drivers' reports into the run's ticks, second by second, and keeps the JobSpec in step with them. */
public final class TickMerger implements Runnable {
    private static final Duration PASS = Duration.ofMillis(200);

    /** For a share that is held but does not report. Its driver may be waiting for its last transactions. */
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** How long a command takes to reach every driver. */
    private static final long NOTICE_SECONDS = 2;

    /** While no load is driven, the end keeps this much further ahead, so that there is time to take a share. */
    private static final long TAKE_UP_SECONDS = 5;

    /** Shorter than what a resumed run looks back over. */
    private static final long MAX_OPEN_GAP_SECONDS = 300;

    /**
     * Where the run stands.
     *
     * @param from the first second that its history lacks
     * @param start when this process took it up
     * @param left null for a run without an end in time
     */
    public record Position(
            Instant from,
            Instant start,
            Duration elapsed,
            @Nullable Duration left,
            OptionalLong transactionsLeft) {}

    /** What the run's own thread has to say. */
    public interface Host {
        Instant now();

        LoadControlState controlState();

        /** Whether the load is to end. */
        boolean isEnding();

        /** Whether this process is to leave the load to the drivers. */
        boolean isLeaving();

        /** The last tick that is in the history. */
        Instant stored();

        void accept(EngineInput input);
    }

    private final JobCoordinator coordinator;
    private final StoreConnection line;
    private final int shares;
    private final Host host;
    private final LeaseEvents leaseEvents;
    private final long start;
    private long next;
    private long elapsed;
    private long secondsLeft;
    private long transactionsLeft;
    private long stopAt = Long.MAX_VALUE;
    private @Nullable Instant gapSince;
    private @Nullable LoadControlState pause;

    public TickMerger(JobCoordinator coordinator, Store store, int shares, Position position, Host host) {
        this.coordinator = coordinator;
        this.shares = shares;
        this.host = host;
        line = new StoreConnection(store, problem -> {});
        leaseEvents = new LeaseEvents(shares, host::accept);
        start = position.start.getEpochSecond();
        next = position.from.getEpochSecond();
        elapsed = position.elapsed.toSeconds();
        secondsLeft = position.left == null ? Long.MAX_VALUE / 2 : position.left.toSeconds();
        transactionsLeft = position.transactionsLeft.orElse(Long.MAX_VALUE);
    }

    @Override
    public void run() {
        try (line) {
            for (long told = 0; !isOver() && !host.isLeaving(); Uninterruptibles.sleepUninterruptibly(PASS)) {
                if (host.isEnding()) {
                    stopAt = Math.min(stopAt, Math.max(start, host.now().getEpochSecond()) + NOTICE_SECONDS);
                }
                line.attempt(this::pass);
                apply();
                Instant now = host.now();
                if (now.getEpochSecond() > told) {
                    told = now.getEpochSecond();
                    double lag = (double) Duration.between(Instant.ofEpochSecond(next), now)
                                    .toMillis()
                            / 1000;
                    host.accept(new Sample(
                            "fleet",
                            now,
                            List.of(new Reading(Metric.DRIVERS_MERGE_LAG_SECONDS.of(), Math.max(0, lag)))));
                }
            }
        }
        closeGap();
        if (isOver()) {
            coordinator.releaseDrivers();
        }
    }

    /** A command to stop does not wait for ever on a store that is down. */
    private boolean isOver() {
        return secondsLeft == 0
                || transactionsLeft <= 0
                || next >= stopAt
                || host.now().minus(TIMEOUT.multipliedBy(2)).getEpochSecond() > stopAt;
    }

    private void apply() {
        LoadControlState controlState = host.controlState();
        long end = Math.min(stopAt, next + secondsLeft + (gapSince == null ? 0 : TAKE_UP_SECONDS));
        coordinator.apply(new JobSpec.Commands(
                start,
                next - elapsed,
                end,
                controlState.isPaused(),
                controlState.rate(),
                controlState.rateSetByOperator()));
    }

    private void pass(Handle store) {
        Leases leases = new Leases(store, coordinator.job());
        Instant now = host.now();
        List<Leases.Held> driven =
                leases.open().stream().filter(Leases.Held::connected).toList();
        leaseEvents.lost(leases.takeLost(), now);
        if (!isLast()) {
            leaseEvents.present(driven, now);
        }
        long overdue = line.isSteadyFor(TIMEOUT) ? now.minus(TIMEOUT).getEpochSecond() - 1 : Long.MIN_VALUE;
        long complete = Math.max(
                overdue, driven.stream().mapToLong(Leases.Held::reported).min().orElse(now.getEpochSecond() - 1));
        // The last second waits until the drivers have given their shares back, and takes all that they did.
        while (!isOver() && next <= complete && (!isLast() || driven.isEmpty() || next <= overdue)) {
            merge(store, complete);
        }
        store.execute(
                "DELETE FROM fleet_ticks WHERE counted_in <= ?", host.stored().getEpochSecond());
    }

    private boolean isLast() {
        return next + 1 >= stopAt || (secondsLeft == 1 && !host.controlState().isPaused());
    }

    /** A report is marked and not deleted, so that it counts again if this process dies before its tick is stored. */
    private void merge(Handle store, long complete) {
        List<TickReport> reports = store.select(
                        "UPDATE fleet_ticks SET counted_in = ? WHERE job = ? AND second <= ? AND (counted_in IS NULL OR counted_in >= ?) RETURNING report",
                        next,
                        coordinator.job(),
                        isLast() ? Long.MAX_VALUE : next,
                        next)
                .mapTo(byte[].class)
                .map(TickReport::decode)
                .list();
        if (reports.isEmpty()) {
            skipTo(Sql.number(
                    store,
                    "SELECT least(min(second), ?) FROM fleet_ticks WHERE job = ? AND second > ?",
                    complete + 1,
                    coordinator.job(),
                    next));
            return;
        }
        closeGap();
        MergedSecond merge = new MergedSecond(Instant.ofEpochSecond(next), reports);
        Tick tick = merge.tick();
        host.accept(merge.sample(shares));
        merge.events().forEach(host::accept);
        host.accept(tick);
        next++;
        elapsed++;
        secondsLeft--;
        transactionsLeft -= Math.round(tick.transactions());
    }

    private void skipTo(long second) {
        if (gapSince == null) {
            gapSince = Instant.ofEpochSecond(next);
            pause = host.controlState().isPaused() ? host.controlState() : null;
        }
        next = second;
        if (pause == null && next - gapSince.getEpochSecond() >= MAX_OPEN_GAP_SECONDS) {
            closeGap();
        }
    }

    private void closeGap() {
        Instant from = gapSince;
        if (from != null) {
            Instant to = Instant.ofEpochSecond(next);
            host.accept(
                    pause != null
                            ? pause.pauseGap(from, to)
                            : from.getEpochSecond() < start
                                    ? Event.gap(from, to, "daemon_down")
                                    : Event.gap(from, to, "driver_lost", "No driver was at work"));
        }
        gapSince = null;
    }
}
