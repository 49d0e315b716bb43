package io.pgsoak.run;

import io.pgsoak.load.driver.TickSource;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a tick from the driver on each whole second, on a thread that does nothing else. It steers and ends the load, and
 * notices pgsoak's own pauses and steps of the clock.
 */
final class Ticker implements Runnable {
    private static final Duration MAX_SLEEP = Duration.ofMillis(50);

    private final RunClock timeline;
    private final TickSource driver;
    private final Instant start;
    private final long ticks;
    private final Supplier<LoadControlState> controlState;
    private final BooleanSupplier stopping;
    private final Consumer<EngineInput> sink;
    private final ObjLongConsumer<Instant> beforeSecond;

    /**
     * Runs for the given time, or for ever if that is null, unless it is stopped.
     *
     * @param beforeSecond hears of each second that begins, and how many are done
     */
    Ticker(
            RunClock timeline,
            TickSource driver,
            Instant start,
            @Nullable Duration length,
            Supplier<LoadControlState> controlState,
            BooleanSupplier stopping,
            Consumer<EngineInput> sink,
            ObjLongConsumer<Instant> beforeSecond) {
        this.timeline = timeline;
        this.driver = driver;
        this.start = start;
        this.ticks = length == null ? Long.MAX_VALUE : length.toSeconds();
        this.controlState = controlState;
        this.stopping = stopping;
        this.sink = sink;
        this.beforeSecond = beforeSecond;
    }

    @Override
    public void run() {
        Instant second = start;
        LoadControlState ordered = controlState.get();
        driver.apply(ordered);
        beforeSecond.accept(start, 0);
        driver.start(timeline.nanoTimeAt(start));
        for (long done = 1; ; done++) {
            if (ordered.isPaused()) {
                second = waitWhilePaused(ordered, second);
                if (stopping.getAsBoolean()) {
                    driver.close();
                    return;
                }
                driver.apply(controlState.get());
            }
            Instant end = second.plusSeconds(1);
            Duration paused = sleepUntil(end);
            if (done >= ticks || driver.isDone() || stopping.getAsBoolean()) {
                pass(driver.lastTick(second));
                return;
            }
            Instant present = timeline.now().truncatedTo(ChronoUnit.SECONDS);
            if (present.isAfter(end)) {
                // This process slept through whole seconds. They say nothing about the server, so they get no ticks.
                driver.dropBacklog();
                sink.accept(Event.gap(end, present, "daemon_paused"));
            }
            // What lies in a gap is not counted twice.
            paused = paused.minus(Duration.between(end, present));
            if (done == 1 || paused.toMillis() > 0) {
                Reading pause = new Reading(
                        Metric.DRIVER_PAUSE_SECONDS.of(), (double) Math.max(0, paused.toMillis()) / 1000, 0, 1);
                sink.accept(new Sample("pauses", second, List.of(pause)));
            }
            ordered = controlState.get();
            driver.apply(ordered);
            pass(driver.tick(second));
            second = followClock(present);
            beforeSecond.accept(second, done);
        }
    }

    private void pass(Tick tick) {
        driver.takeEvents(tick.at()).forEach(sink);
        sink.accept(tick);
    }

    /** Waits for the end of a pause, and returns the second at which the load can go on. */
    private Instant waitWhilePaused(LoadControlState paused, Instant from) {
        Instant second = from;
        while (controlState.get().isPaused() && !stopping.getAsBoolean()) {
            // The ledger is compared in a pause too, which has no tick for the result to go with.
            driver.takeEvents(second).forEach(sink);
            sleepUntil(second.plusSeconds(1));
            second = timeline.now().truncatedTo(ChronoUnit.SECONDS);
        }
        if (second.isAfter(from)) {
            sink.accept(paused.pauseGap(from, second));
        }
        return second;
    }

    /** Returns the label that the second which has just begun now has. */
    private Instant followClock(Instant second) {
        RunClock.Step step = timeline.compareWithWall().orElse(null);
        if (step == null) {
            return second;
        }
        if (!step.size().isZero()) {
            sink.accept(describe(step, second));
        }
        Instant label = second.plus(step.skipped());
        if (label.isAfter(second)) {
            sink.accept(Event.gap(second, label, "clock_stepped", "The run's times skipped ahead"));
        }
        return label;
    }

    private static Event describe(RunClock.Step step, Instant second) {
        String size = Format.duration(
                Duration.ofSeconds(step.size().abs().plusMillis(500).toSeconds()));
        String text = step.size().isNegative()
                ? "The wall clock was set back by " + size + "."
                : "The wall clock jumped ahead by " + size + ", or the machine was suspended.";
        return new Event(
                Event.Kind.CLOCK_STEPPED,
                second,
                null,
                step.size().isNegative() ? "back" : "ahead",
                text + (step.skipped().isZero() ? " The run's times go on as they were." : ""),
                Map.of("seconds", (double) step.size().toMillis() / 1000));
    }

    /** Sleeps in short naps, and returns how long it overslept in those where this process must have stood still. */
    private Duration sleepUntil(Instant end) {
        Duration paused = Duration.ZERO;
        for (Instant now = timeline.now(); now.isBefore(end); ) {
            Instant due = Collections.min(List.of(end, now.plus(MAX_SLEEP)));
            timeline.sleepUntil(due);
            driver.beat();
            now = timeline.now();
            Duration late = Duration.between(due, now);
            paused = late.compareTo(MAX_SLEEP) > 0 ? paused.plus(late) : paused;
        }
        return paused;
    }
}
