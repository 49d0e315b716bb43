package io.pgsoak.run;

import io.pgsoak.load.TickSource;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a tick from the driver on each whole second, on a thread that does nothing else, and ends the load. It also notices pgsoak's own pauses. */
final class Ticker implements Runnable {
    private static final Duration NAP = Duration.ofMillis(50);

    private final Timeline timeline;
    private final TickSource driver;
    private final Instant start;
    private final long ticks;
    private final BooleanSupplier stopping;
    private final Consumer<Input> sink;

    /** Runs for the given time, or for ever if that is null, unless it is stopped. */
    Ticker(
            Timeline timeline,
            TickSource driver,
            Instant start,
            @Nullable Duration length,
            BooleanSupplier stopping,
            Consumer<Input> sink) {
        this.timeline = timeline;
        this.driver = driver;
        this.start = start;
        this.ticks = length == null ? Long.MAX_VALUE : length.toSeconds();
        this.stopping = stopping;
        this.sink = sink;
    }

    @Override
    public void run() {
        Instant second = start;
        for (long done = 1; ; done++) {
            Instant end = second.plusSeconds(1);
            Duration paused = sleepUntil(end);
            if (done >= ticks || stopping.getAsBoolean()) {
                sink.accept(driver.lastTick(second));
                return;
            }
            Instant present = timeline.now().truncatedTo(ChronoUnit.SECONDS);
            if (present.isAfter(end)) {
                // This process slept through whole seconds. They say nothing about the server, so they get no ticks.
                driver.forgiveBacklog();
                sink.accept(Event.gap(end, present, "daemon_paused"));
            }
            // What lies in a gap is not counted twice.
            paused = paused.minus(Duration.between(end, present));
            if (done == 1 || paused.toMillis() > 0) {
                Reading pause = new Reading(
                        Metric.DRIVER_PAUSE_SECONDS.of(), (double) Math.max(0, paused.toMillis()) / 1000, 0, 1);
                sink.accept(new Sample("pauses", second, List.of(pause)));
            }
            sink.accept(driver.tick(second));
            second = present;
        }
    }

    /** Sleeps in short naps, and returns how long it overslept in those where this process must have stood still. */
    private Duration sleepUntil(Instant end) {
        Duration paused = Duration.ZERO;
        for (Instant now = timeline.now(); now.isBefore(end); ) {
            Instant due = Collections.min(List.of(end, now.plus(NAP)));
            timeline.sleepUntil(due);
            now = timeline.now();
            Duration late = Duration.between(due, now);
            paused = late.compareTo(NAP) > 0 ? paused.plus(late) : paused;
        }
        return paused;
    }
}
