package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.EngineOutput;
import io.pgsoak.diagnosis.FailFast;
import io.pgsoak.diagnosis.RunStatus;
import io.pgsoak.history.RunHistory;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Tick;
import io.pgsoak.os.Threads;
import io.pgsoak.postgres.Database;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.control.OperatorCommand;
import io.pgsoak.run.control.RunObserver;
import io.pgsoak.run.schedule.ActionScheduler;
import io.pgsoak.run.schedule.UndoLog;
import io.pgsoak.sample.PeriodicTask;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.host.SelfSampler;
import io.pgsoak.sample.space.RelationRegistry;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One unbroken interval of a run: it connects the driver, the samplers and the controls to the engine, and the engine to
 * the store.
 */
final class RunLoop implements AutoCloseable {
    /** Minutes of input. If the engine falls that far behind, the ticker waits, and the wait becomes a gap. */
    private static final int MAX_WAITING = 5000;

    private final BlockingQueue<EngineInput> inputs = new ArrayBlockingQueue<>(MAX_WAITING);
    private final Config config;
    private final RunClock timeline;
    private final LoadSource load;
    private final SamplingService sampling;
    private final TickProvider tickProvider;
    private final SoakRun.Context context;

    private final ActionScheduler scheduler;
    private Instant lastTick = Instant.EPOCH;
    private volatile LoadControlState controlState;

    /** Takes how much the data has grown so far, which only a run that is resumed has. */
    RunLoop(
            Config config,
            Database database,
            LoadSource load,
            UndoLog undos,
            Optional<RelationRegistry.Earlier> grown,
            RunClock timeline,
            SoakRun.Context context) {
        this.config = config;
        this.timeline = timeline;
        this.load = load;
        this.context = context;

        scheduler = new ActionScheduler(config, database, context.dataDir().scheduleLogs(), undos, this::tell);
        controlState = LoadControlState.initial(config.load().rate());
        List<Sampler> samplers = new ArrayList<>();
        samplers.add(new SelfSampler(context.dataDir().path()));
        samplers.addAll(load.samplers(grown.isPresent()));
        if (database.hasSeveralHosts()) {
            samplers.add(new PeriodicTask("failover", database::lookForFailover));
        }
        sampling = new SamplingService(
                config,
                database,
                load.watchedSchema(),
                samplers,
                load.statements(),
                grown.orElse(RelationRegistry.Earlier.NONE),
                timeline::now,
                this::accept);
        tickProvider = load.tickProvider(timeline, grown.isPresent(), context, this::acceptFromLoad);
    }

    ObjectNode readManifest() throws InterruptedException {
        return sampling.readManifest();
    }

    Instant now() {
        return timeline.now();
    }

    /** Connects and takes the first samples, and returns the whole second at which load can begin. */
    Instant prepare() throws InterruptedException {
        tickProvider.gather();
        sampling.sampleFirst();
        return tickProvider.prepare();
    }

    /** Accounts for the time in which a resumed run was not running. */
    List<Event> resume(RunHistory past, LoadControlState standing, @Nullable Instant waitingSince, Instant start) {
        return tickProvider.resume(past, standing, waitingSince, start);
    }

    /** Runs the load until its time is up or it is stopped. */
    void run(Event first, Engine engine, BufferedRunWriter historyWriter) throws InterruptedException {
        accept(first);
        controlState = engine.controlState();
        FutureTask<Boolean> ticker = new FutureTask<>(tickProvider.begin(first.at(), engine, () -> controlState), true);
        FailFast failFast = new FailFast(config, engine);
        sampling.start();
        Threads.start("ticker", ticker);

        while (!ticker.isDone()) {
            EngineInput next = inputs.poll(100, TimeUnit.MILLISECONDS);
            // Before the input, or a first tick that is already waiting would carry the time past what is due at the
            // start.
            if (!timeline.now().isBefore(first.at()) && !Duration.ZERO.equals(engine.left())) {
                scheduler.advance(engine.elapsed().toSeconds());
            }
            if (next != null) {
                Instant tickBefore = lastTick;
                advance(List.of(next), engine, historyWriter);
                if (!lastTick.equals(tickBefore)) {
                    failFast.order(timeline.now().truncatedTo(ChronoUnit.MILLIS))
                            .ifPresent(stop -> announce(engine.advance(List.of(stop)), engine, historyWriter));
                }
            }
            context.controls().serve(command -> execute(command, engine, historyWriter));
        }
        context.controls().close();
        Futures.getUnchecked(ticker);
        // The clients have disconnected, which makes their backends report their last counts.
        sampling.sampleLast();
        sampling.close();
        // Only now, or the verdict and the projection would go by a server on which the load never ran.
        scheduler.close();
        advance(List.of(), engine, historyWriter);
        load.keepLedger(historyWriter, true);
        announce(engine.interrupt(), engine, historyWriter);
    }

    /** Puts something on the timeline, from any thread. */
    void accept(EngineInput input) {
        Uninterruptibles.putUninterruptibly(inputs, input);
    }

    @Override
    public void close() {
        context.controls().close();
        scheduler.close();
        sampling.close();
        tickProvider.close();
        context.observers().forEach(RunObserver::loadEnded);
    }

    private void acceptFromLoad(EngineInput input) {
        accept(input);
        if (input instanceof Event event && event.kind() == Event.Kind.STEP_BEGAN) {
            sampling.sampleNow();
        }
    }

    /** Puts news of a line of the schedule on the timeline, from any thread. */
    void tell(int line, String text, boolean failed) {
        accept(new Event(
                Event.Kind.SCHEDULED,
                timeline.now().truncatedTo(ChronoUnit.MILLIS),
                null,
                "line " + line,
                text,
                failed ? Map.of(Event.FAILED, 1.0) : Map.of()));
    }

    private Event execute(OperatorCommand command, Engine engine, BufferedRunWriter historyWriter) {
        if (controlState.stop() != null) {
            throw new Controls.Refused("The run is ending.");
        }
        if (command instanceof OperatorCommand.Rate && load.dataset().isEmpty()) {
            throw new Controls.Refused("This run only watches load that comes from elsewhere.");
        }
        if (controlState.orders() >= LoadControlState.MAX_COMMANDS && !(command instanceof OperatorCommand.End)) {
            throw new Controls.Refused(
                    "A run takes at most " + Format.number(LoadControlState.MAX_COMMANDS) + " commands.");
        }
        Event event =
                command.toEvent(controlState.at(engine.rate()), timeline.now().truncatedTo(ChronoUnit.MILLIS));
        announce(engine.advance(List.of(event)), engine, historyWriter);
        return event;
    }

    private void advance(List<EngineInput> first, Engine engine, BufferedRunWriter historyWriter) {
        List<EngineInput> batch = new ArrayList<>(first);
        inputs.drainTo(batch);
        boolean lost = batch.stream()
                .anyMatch(input -> input instanceof Event event && event.kind() == Event.Kind.COMMITS_LOST);
        if (batch.stream().anyMatch(Tick.class::isInstance)) {
            load.keepLedger(historyWriter, lost);
        }
        announce(engine.advance(batch), engine, historyWriter);
        lastTick = batch.stream()
                .filter(Tick.class::isInstance)
                .map(EngineInput::at)
                .reduce(lastTick, (earlier, later) -> later);
        if (!historyWriter.isFailing()) {
            tickProvider.stored(lastTick);
        }
    }

    private void announce(EngineOutput output, Engine engine, BufferedRunWriter historyWriter) {
        // First, so that a store which is slow to fail on a full disk does not delay the guard.
        controlState = engine.controlState();
        historyWriter.add(output);
        RunStatus status = engine.status();
        context.observers().forEach(observer -> observer.advanced(output, status, !historyWriter.isFailing()));
    }
}
