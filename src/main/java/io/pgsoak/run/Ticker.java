package io.pgsoak.run;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.load.driver.TickLoop;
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
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** This process's own ticks. It puts pauses, its own standstills and steps of the clock on the timeline. */
final class Ticker extends TickLoop implements Runnable {

    private final RunClock timeline;
    private final TickSource driver;
    private final Instant start;
    private final long ticks;
    private final Supplier<LoadControlState> controlState;
    private final BooleanSupplier stopping;
    private final Consumer<EngineInput> sink;
    private final ObjLongConsumer<Instant> beforeSecond;
    private long done;
    private @Nullable Instant pausedSince;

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
        beforeSecond.accept(start, 0);
        run(driver, start);
    }

    @Override
    protected Instant now() {
        return timeline.now();
    }

    @Override
    protected long nanoTimeAt(Instant time) {
        return timeline.nanoTimeAt(time);
    }

    @Override
    protected LoadControlState controlState() {
        return controlState.get();
    }

    @Override
    protected boolean ends(Instant present, Duration stood, boolean paused) {
        return stopping.getAsBoolean() || (!paused && (done + 1 >= ticks || driver.isDone()));
    }

    @Override
    protected Instant accept(Second second) {
        driver.takeEvents(second.at()).forEach(sink);
        Tick tick = second.tick();
        if (tick == null) {
            pausedSince = requireNonNullElse(pausedSince, second.at());
            if (second.last() || !second.next().isPaused()) {
                sink.accept(second.state().pauseGap(pausedSince, second.present()));
                pausedSince = null;
            }
            return second.present();
        }
        if (second.last()) {
            sink.accept(tick);
            return second.present();
        }
        Instant end = second.at().plusSeconds(1);
        if (second.skippedSeconds()) {
            // Those seconds say nothing about the server, so they get no ticks.
            sink.accept(Event.gap(end, second.present(), "daemon_paused"));
        }
        // What lies in a gap is not counted twice.
        long stoodMillis =
                second.stood().minus(Duration.between(end, second.present())).toMillis();
        if (++done == 1 || stoodMillis > 0) {
            Reading pause =
                    new Reading(Metric.DRIVER_PAUSE_SECONDS.of(), (double) Math.max(0, stoodMillis) / 1000, 0, 1);
            sink.accept(new Sample("pauses", second.at(), List.of(pause)));
        }
        sink.accept(tick);
        Instant next = followClock(second.present());
        beforeSecond.accept(next, done);
        return next;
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
}
