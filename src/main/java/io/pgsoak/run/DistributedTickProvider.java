package io.pgsoak.run;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.Engine;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.run.drivers.JobCoordinator;
import io.pgsoak.run.drivers.JobSpec;
import io.pgsoak.run.drivers.TickMerger;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ticks that the drivers take, and this process merges. */
final class DistributedTickProvider implements TickProvider {
    /** For the command to reach the drivers, and for them to start their clients. */
    private static final Duration HEAD_START = Duration.ofMillis(1500);

    private final JobCoordinator coordinator;
    private final int shares;
    private final boolean resumed;
    private final RunClock timeline;
    private final SoakRun.Context context;
    private final Consumer<EngineInput> sink;
    private @Nullable Instant accountedUntil;
    private volatile Instant stored = Instant.EPOCH;
    private volatile boolean closed;

    DistributedTickProvider(
            JobCoordinator coordinator,
            int shares,
            boolean resumed,
            RunClock timeline,
            SoakRun.Context context,
            Consumer<EngineInput> sink) {
        this.coordinator = coordinator;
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
            coordinator.gather(context.progress()::waiting);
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
    public List<Event> resume(
            RunHistory past, LoadControlState controlState, @Nullable Instant waitingSince, Instant start) {
        accountedUntil = ResumeGaps.accountedUntil(past, controlState, JobSpec.LIFETIME.multipliedBy(2));
        return List.of();
    }

    @Override
    public Runnable begin(Instant start, Engine engine, Supplier<LoadControlState> controlState) {
        return new TickMerger(
                coordinator,
                context.store(),
                shares,
                new TickMerger.Position(
                        requireNonNullElse(accountedUntil, start),
                        start,
                        engine.elapsed(),
                        engine.left(),
                        engine.transactionsLeft()),
                new TickMerger.Host() {
                    @Override
                    public Instant now() {
                        return timeline.now();
                    }

                    @Override
                    public LoadControlState controlState() {
                        return controlState.get();
                    }

                    @Override
                    public boolean isEnding() {
                        return controlState.get().stop() != null
                                || (context.stop().isRequested() && context.onStop() == SoakRun.OnStop.END);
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
                    public void accept(EngineInput input) {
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
