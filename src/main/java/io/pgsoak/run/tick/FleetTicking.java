package io.pgsoak.run.tick;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.engine.Engine;
import io.pgsoak.fleet.Orders;
import io.pgsoak.fleet.lead.Foreman;
import io.pgsoak.fleet.lead.Merger;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.model.Regime;
import io.pgsoak.run.Absence;
import io.pgsoak.run.Soak;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ticks that the drivers take, and this process merges. */
public final class FleetTicking implements Ticking {
    /** For the order to reach the drivers, and for them to start their clients. */
    private static final Duration HEAD_START = Duration.ofMillis(1500);

    private final Foreman foreman;
    private final int shares;
    private final boolean resumed;
    private final RunClock timeline;
    private final Soak.Context context;
    private final Consumer<Input> sink;
    private @Nullable Instant accountedUntil;
    private volatile Instant stored = Instant.EPOCH;
    private volatile boolean closed;

    public FleetTicking(
            Foreman foreman,
            int shares,
            boolean resumed,
            RunClock timeline,
            Soak.Context context,
            Consumer<Input> sink) {
        this.foreman = foreman;
        this.shares = shares;
        this.resumed = resumed;
        this.timeline = timeline;
        this.context = context;
        this.sink = sink;
    }

    /** The drivers of a resumed run may have gone on all the time, so it waits for none. */
    @Override
    public void gather() throws InterruptedException {
        if (!resumed) {
            foreman.gather(context.progress()::waiting);
        }
    }

    @Override
    public Instant prepare() {
        return timeline.now()
                .plus(resumed ? Duration.ZERO : HEAD_START)
                .truncatedTo(ChronoUnit.SECONDS)
                .plusSeconds(1);
    }

    @Override
    public List<Event> takeUp(Archive past, Regime regime, @Nullable Instant waitingSince, Instant start) {
        accountedUntil = Absence.accountedUntil(past, regime, Orders.LIFETIME.multipliedBy(2));
        return List.of();
    }

    @Override
    public Runnable begin(Instant start, Engine engine, Supplier<Regime> regime) {
        return new Merger(
                foreman,
                context.store(),
                shares,
                new Merger.Position(
                        requireNonNullElse(accountedUntil, start),
                        start,
                        engine.elapsed(),
                        engine.left(),
                        engine.transactionsLeft()),
                new Merger.Host() {
                    @Override
                    public Instant now() {
                        return timeline.now();
                    }

                    @Override
                    public Regime regime() {
                        return regime.get();
                    }

                    @Override
                    public boolean isEnding() {
                        return regime.get().stop() != null
                                || (context.stop().isRequested() && context.onStop() == Soak.OnStop.END);
                    }

                    @Override
                    public boolean isLeaving() {
                        return closed || (context.stop().isRequested() && !isEnding());
                    }

                    @Override
                    public Instant stored() {
                        return stored;
                    }

                    @Override
                    public void accept(Input input) {
                        sink.accept(input);
                    }
                });
    }

    @Override
    public void stored(Instant second) {
        stored = second;
    }

    @Override
    public void close() {
        closed = true;
    }
}
