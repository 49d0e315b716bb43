package io.pgsoak.run;

import io.pgsoak.load.TickSource;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes a tick from the driver on each whole second, on a thread that does nothing else, and ends the load. */
final class Ticker implements Runnable {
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
            timeline.sleepUntil(end);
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
            sink.accept(driver.tick(second));
            second = present;
        }
    }
}
