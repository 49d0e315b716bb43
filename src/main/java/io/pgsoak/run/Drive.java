package io.pgsoak.run;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.util.concurrent.Uninterruptibles;
import io.pgsoak.config.Config;
import io.pgsoak.engine.Engine;
import io.pgsoak.engine.Output;
import io.pgsoak.engine.Status;
import io.pgsoak.load.TickSource;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.pg.Database;
import io.pgsoak.sample.Manifest;
import io.pgsoak.sample.Sampler;
import io.pgsoak.sample.Samplers;
import io.pgsoak.sample.Sampling;
import io.pgsoak.sample.space.Inventory;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;

/**
 * One unbroken stretch of a run: it connects the driver and the samplers to the engine, and the engine to the store.
 */
final class Drive implements AutoCloseable {
    /** Minutes of input. If the engine falls that far behind, the ticker waits, and the wait becomes a gap. */
    private static final int MOST_WAITING = 5000;

    private static final Duration HEAD_START = Duration.ofMillis(200);

    private final BlockingQueue<Input> inputs = new ArrayBlockingQueue<>(MOST_WAITING);
    private final Timeline timeline;
    private final TickSource driver;
    private final Sampling sampling;
    private final List<Observer> observers;
    private volatile boolean closed;

    /** Takes how much the data has grown so far, for a run that is resumed. */
    Drive(
            Config config,
            Database database,
            Load load,
            Inventory.Split grown,
            Timeline timeline,
            List<Observer> observers) {
        this.timeline = timeline;
        this.observers = observers;
        driver = load.ticks();
        List<Sampler> samplers = new ArrayList<>(Samplers.all(config, grown));
        if (driver instanceof Sampler counting) {
            samplers.add(counting);
        }
        sampling = new Sampling(
                database, load.watchedSchema(), samplers, config.sampling().interval(), timeline::now, this::accept);
    }

    ObjectNode readManifest() throws InterruptedException {
        return sampling.with(Manifest::read);
    }

    /** Connects and takes the first samples, and returns the whole second at which load can begin. */
    Instant prepare() throws InterruptedException {
        sampling.sampleFirst();
        driver.connect();
        return timeline.now().plus(HEAD_START).truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
    }

    /** Runs the load until its time is up or it is stopped. */
    void run(Event first, Engine engine, Journal journal, Stop stop) throws InterruptedException {
        accept(first);
        driver.start(timeline.nanoTimeAt(first.at()));
        sampling.start();

        Thread ticker = new Thread(
                new Ticker(
                        timeline, driver, first.at(), engine.left(), () -> closed || stop.isRequested(), this::accept),
                "ticker");
        ticker.setDaemon(true);
        ticker.start();
        while (ticker.isAlive()) {
            Input next = inputs.poll(100, TimeUnit.MILLISECONDS);
            if (next != null) {
                advance(new ArrayList<>(List.of(next)), engine, journal);
            }
        }
        // The clients have disconnected, which makes their backends report their last counts.
        sampling.sampleLast();
        sampling.close();
        advance(new ArrayList<>(), engine, journal);
    }

    @Override
    public void close() {
        closed = true;
        sampling.close();
        driver.close();
        observers.forEach(Observer::loadEnded);
    }

    private void advance(List<Input> batch, Engine engine, Journal journal) {
        inputs.drainTo(batch);
        Output output = engine.advance(batch);
        journal.add(output);
        Status status = engine.status();
        observers.forEach(observer -> observer.advanced(output, status, !journal.isFailing()));
    }

    private void accept(Input input) {
        Uninterruptibles.putUninterruptibly(inputs, input);
    }
}
