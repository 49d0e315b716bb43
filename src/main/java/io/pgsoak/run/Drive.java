package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Futures;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.engine.Engine;
import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.history.Archive;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.pg.Database;
import io.pgsoak.run.control.Command;
import io.pgsoak.run.control.Controls;
import io.pgsoak.run.schedule.Scheduler;
import io.pgsoak.run.schedule.Undos;
import io.pgsoak.run.tick.RunClock;
import io.pgsoak.run.tick.Ticking;
import io.pgsoak.sample.Chore;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.host.SelfSampler;
import io.pgsoak.sample.space.Inventory;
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
 * One unbroken stretch of a run: it connects the driver, the samplers and the controls to the engine, and the engine to
 * the store.
 */
final class Drive implements AutoCloseable {
    /** Minutes of input. If the engine falls that far behind, the ticker waits, and the wait becomes a gap. */
    private static final int MOST_WAITING = 5000;

    private final BlockingQueue<Input> inputs = new ArrayBlockingQueue<>(MOST_WAITING);
    private final RunClock timeline;
    private final Load load;
    private final Watch watch;
    private final Ticking ticking;
    private final Soak.Context context;

    private final Scheduler scheduler;
    private Instant lastTick = Instant.EPOCH;
    private volatile Regime regime;

    /** Takes how much the data has grown so far, which only a run that is resumed has. */
    Drive(
            Config config,
            Database database,
            Load load,
            Undos undos,
            Optional<Inventory.Earlier> grown,
            RunClock timeline,
            Soak.Context context) {
        this.timeline = timeline;
        this.load = load;
        this.context = context;

        scheduler = new Scheduler(config, database, context.dataDir().scheduleLogs(), undos, this::tell);
        regime = Regime.initial(config.load().rate());
        List<Sampler> samplers = new ArrayList<>();
        samplers.add(new SelfSampler(context.dataDir().path()));
        samplers.addAll(load.samplers());
        if (database.hasSeveralHosts()) {
            samplers.add(new Chore("failover", database::lookForFailover));
        }
        watch = new Watch(
                config,
                database,
                load.watchedSchema(),
                samplers,
                grown.orElse(Inventory.Earlier.NONE),
                timeline::now,
                this::accept);
        ticking = load.ticking(timeline, grown.isPresent(), context, this::acceptFromLoad);
    }

    ObjectNode readManifest() throws InterruptedException {
        return watch.readManifest();
    }

    Instant now() {
        return timeline.now();
    }

    /** Connects and takes the first samples, and returns the whole second at which load can begin. */
    Instant prepare() throws InterruptedException {
        ticking.gather();
        watch.sampleFirst();
        return ticking.prepare();
    }

    /** Accounts for the time in which a resumed run was not running. */
    List<Event> takeUp(Archive past, Regime standing, @Nullable Instant waitingSince, Instant start) {
        return ticking.takeUp(past, standing, waitingSince, start);
    }

    /** Runs the load until its time is up or it is stopped. */
    void run(Event first, Engine engine, Journal journal) throws InterruptedException {
        accept(first);
        regime = engine.regime();
        FutureTask<Boolean> ticker = new FutureTask<>(ticking.begin(first.at(), engine, () -> regime), true);
        watch.start();
        Thread thread = new Thread(ticker, "ticker");
        thread.setDaemon(true);
        thread.start();

        while (!ticker.isDone()) {
            Input next = inputs.poll(100, TimeUnit.MILLISECONDS);
            if (next != null) {
                advance(List.of(next), engine, journal);
            }
            if (!timeline.now().isBefore(first.at()) && !Duration.ZERO.equals(engine.left())) {
                scheduler.advance(engine.elapsed().toSeconds());
            }
            context.controls().serve(command -> carryOut(command, engine, journal));
        }
        context.controls().close();
        scheduler.close();
        Futures.getUnchecked(ticker);
        // The clients have disconnected, which makes their backends report their last counts.
        watch.sampleLast();
        watch.close();
        advance(List.of(), engine, journal);
        load.keepLedger(journal, true);
        announce(engine.interrupt(timeline.now().truncatedTo(ChronoUnit.SECONDS)), engine, journal);
    }

    /** Puts something on the timeline, from any thread. */
    void accept(Input input) {
        Uninterruptibles.putUninterruptibly(inputs, input);
    }

    @Override
    public void close() {

        context.controls().close();
        scheduler.close();
        watch.close();
        ticking.close();
        context.observers().forEach(Observer::loadEnded);
    }

    private void acceptFromLoad(Input input) {
        accept(input);
        if (input instanceof Event event && event.kind() == Event.Kind.STEP_BEGAN) {
            watch.sampleNow();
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

    private Event carryOut(Command command, Engine engine, Journal journal) {
        if (regime.stop() != null) {
            throw new Controls.Refused("The run is ending.");
        }
        if (command instanceof Command.Rate && load.dataset().isEmpty()) {
            throw new Controls.Refused("This run only watches load that comes from elsewhere.");
        }
        if (regime.orders() >= Regime.MOST_ORDERS && !(command instanceof Command.End)) {
            throw new Controls.Refused("A run takes at most " + Words.number(Regime.MOST_ORDERS) + " commands.");
        }
        Event event = command.toEvent(regime.at(engine.rate()), timeline.now().truncatedTo(ChronoUnit.MILLIS));
        announce(engine.advance(List.of(event)), engine, journal);
        return event;
    }

    private void advance(List<Input> first, Engine engine, Journal journal) {
        List<Input> batch = new ArrayList<>(first);
        inputs.drainTo(batch);
        boolean lost = batch.stream()
                .anyMatch(input -> input instanceof Event event && event.kind() == Event.Kind.COMMITS_LOST);
        if (batch.stream().anyMatch(Tick.class::isInstance)) {
            load.keepLedger(journal, lost);
        }
        announce(engine.advance(batch), engine, journal);
        lastTick = batch.stream()
                .filter(Tick.class::isInstance)
                .map(Input::at)
                .reduce(lastTick, (earlier, later) -> later);
        if (!journal.isFailing()) {
            ticking.stored(lastTick);
        }
    }

    private void announce(Output output, Engine engine, Journal journal) {
        // First, so that a store which is slow to fail on a full disk does not delay the guard.
        regime = engine.regime();
        journal.add(output);
        Status status = engine.status();
        context.observers().forEach(observer -> observer.advanced(output, status, !journal.isFailing()));
    }
}
