package io.pgsoak.run;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.history.RunHistory;
import io.pgsoak.load.driver.LoadDriver;
import io.pgsoak.load.driver.TickSource;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.run.control.StopSignal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Ticks that this process takes itself, from its own load or from the server's counts. */
final class LocalTickProvider implements TickProvider {
    private static final Duration HEAD_START = Duration.ofMillis(200);
    private static final Duration TO_START_A_CLIENT = Duration.ofNanos(300_000);

    private final Config config;
    private final TickSource source;
    private final RunClock timeline;
    private final StopSignal stop;
    private final Consumer<EngineInput> sink;
    private double connectSeconds;
    private volatile boolean closed;

    LocalTickProvider(
            Config config, TickSource source, RunClock timeline, StopSignal stop, Consumer<EngineInput> sink) {
        this.config = config;
        this.source = source;
        this.timeline = timeline;
        this.stop = stop;
        this.sink = sink;
    }

    @Override
    public Instant prepare() {
        Instant connecting = timeline.now();
        source.connect();
        connectSeconds = (double) Duration.between(connecting, timeline.now()).toNanos() / 1e9;
        return timeline.now()
                .plus(HEAD_START)
                .plus(TO_START_A_CLIENT.multipliedBy(config.load().clients()))
                .truncatedTo(ChronoUnit.SECONDS)
                .plusSeconds(1);
    }

    @Override
    public List<Event> resume(
            RunHistory past, LoadControlState controlState, @Nullable Instant waitingSince, Instant start) {
        return ResumeGaps.gaps(past, controlState, waitingSince, start);
    }

    @Override
    public Runnable begin(Instant start, Engine engine, Supplier<LoadControlState> controlState) {
        engine.transactionsLeft().ifPresent(source::limitTo);
        ObjLongConsumer<Instant> beforeSecond = (second, done) -> {};
        if (source instanceof LoadDriver driver) {
            sink.accept(new Sample(
                    "connecting", start, List.of(new Reading(Metric.CLIENTS_CONNECT_SECONDS.of(), connectSeconds))));
            Double usual = config.load().rate();
            if (usual != null && config.schedule().setsRates()) {
                driver.follow(
                        second -> config.schedule().rateAt(second, usual),
                        engine.elapsed().toSeconds());
            }
            beforeSecond = new StepSequencer(
                    driver, engine.step().orElse(null), engine.elapsed(), engine.left(), sink::accept)::before;
        }
        return new Ticker(
                timeline,
                source,
                start,
                engine.left(),
                controlState,
                () -> closed || controlState.get().stop() != null || stop.isRequested(),
                sink,
                beforeSecond);
    }

    @Override
    public void close() {
        closed = true;
        source.close();
    }
}
