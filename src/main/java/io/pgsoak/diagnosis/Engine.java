package io.pgsoak.diagnosis;

import com.google.common.collect.Sets;
import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.cluster.ClusterEvaluator;
import io.pgsoak.diagnosis.detect.AlertEvaluator;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.disk.DiskGuard;
import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.diagnosis.projection.KeptProjections;
import io.pgsoak.diagnosis.projection.Observations;
import io.pgsoak.diagnosis.projection.RunModel;
import io.pgsoak.diagnosis.stats.ErrorEvents;
import io.pgsoak.diagnosis.stats.FreezeTracker;
import io.pgsoak.diagnosis.stats.OutageTracker;
import io.pgsoak.diagnosis.stats.StatementTrend;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.history.CounterDeltas;
import io.pgsoak.history.FactTracker;
import io.pgsoak.history.Frame;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.Rollup;
import io.pgsoak.history.RunHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.history.SeriesLimit;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.DataChecked;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Fact;
import io.pgsoak.model.FactChange;
import io.pgsoak.model.LoadControlState;
import io.pgsoak.model.LoadStep;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Tick;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a run's inputs into history and alerts. Each tick moves its time on, and is the moment at which it judges. */
public final class Engine {

    private final Config config;
    private final CounterDeltas counters = new CounterDeltas();
    private final Rollup rollup = new Rollup();
    private final FactTracker facts = new FactTracker();
    private final EvidenceCollector evidence = new EvidenceCollector();
    private final RecentHistory recent;
    private final SeriesLimit limit;
    private final RunTrend trend;
    private final Observations observations;
    private final RunModel model;
    private final KeptProjections projections;
    private final AlertEvaluator evaluator;
    private final ClusterEvaluator cluster;
    private final FreezeTracker freezes;
    private final DerivedMetrics derivedMetrics;
    private final OutageTracker outages;
    private final ErrorEvents errors;
    private final DiskGuard guard;
    private final RunProgress progress;
    private final Set<String> failures = new HashSet<>();
    private LoadControlState controlState;
    private long ticksSeen;
    private @Nullable Instant unbrokenSince;
    private Instant nextTick = Instant.EPOCH;

    /** Begins with no history. */
    public Engine(Config config) {
        this(config, new RunTrend(config.alerts().window()), new Observations(), List.of());
    }

    /** Goes on from whatever the archive holds, which for a new run is nothing. */
    public Engine(Config config, RunHistory past) {
        this(config, RunTrend.of(past, config.alerts().window()), Observations.of(past, past.end()), past.alerts());
        past.scan(Resolution.HOUR, EnumSet.allOf(Metric.class), frame -> {
            rollup.add(frame);
            progress.count(frame);
            evidence.add(frame);
        });
        evidence.recall(past);
        projections.recall(KeptProjections.of(past));
        past.factChanges().forEach(facts::recall);
        controlState = past.controlState(config.load().rate());
        past.events(
                        Sets.union(Set.of(Event.Kind.COMMITS_LOST, Event.Kind.CONDITION_BROKEN), StatementTrend.EVENTS),
                        Instant.EPOCH,
                        RunHistory.FOR_EVER,
                        Integer.MAX_VALUE)
                .forEach(recent::add);
        past.events(OutageTracker.KINDS, Instant.EPOCH, RunHistory.FOR_EVER, Integer.MAX_VALUE)
                .forEach(outages::recall);
    }

    private Engine(Config config, RunTrend trend, Observations observations, List<Alert> alerts) {
        Duration window = config.alerts().window();
        this.config = config;
        this.trend = trend;
        this.observations = observations;
        model = new RunModel(observations, window);
        projections = new KeptProjections(observations, config.load().duration());
        Duration memory = memory(config);
        recent = new RecentHistory(memory);
        limit = new SeriesLimit(recent);
        evaluator = new AlertEvaluator(window, Detectors.all(), ClusterEvaluator.ofWholeRun(alerts));
        cluster = new ClusterEvaluator(window, memory, Detectors::all, evaluator, alerts);
        freezes = new FreezeTracker(window);
        derivedMetrics = new DerivedMetrics(config);
        outages = new OutageTracker(window);
        errors = new ErrorEvents(window);
        guard = new DiskGuard(config);
        progress = new RunProgress(config.load());
        controlState = LoadControlState.initial(config.load().rate());
    }

    /**
     * How long each series is kept in memory. Detectors look back over at most three spans, and a vacuum's may be three naptimes
     * of a minute.
     */
    public static Duration memory(Config config) {
        return config.alerts()
                .window()
                .multipliedBy(3)
                .plus(config.sampling().interval().multipliedBy(10))
                .plusMinutes(10);
    }

    public EngineOutput advance(List<? extends EngineInput> inputs) {
        OutputBuilder out = new OutputBuilder();
        for (EngineInput input : inputs) {
            if (input instanceof Event event) {
                onEvent(event, out);
            } else if (input instanceof Sample sample) {
                onFacts(sample, out);
                onFrame(counters.toFrame(sample), out);
            } else if (input instanceof DataChecked) {
                evaluator.onInput(input, recent, trend, config).forEach(out::announce);
            } else if (input instanceof Tick tick) {
                evaluate(onTick(tick, out.frames), out);
            } else {
                cluster.accept(
                        input,
                        event -> onEvent(event, out),
                        sample -> onFacts(sample, out),
                        frame -> onFrame(frame, out));
            }
        }
        return finish(out);
    }

    /** What one step has produced so far. */
    private static final class OutputBuilder {
        final List<Frame> frames = new ArrayList<>();
        final List<AlertChange> alerts = new ArrayList<>();
        final List<Event> events = new ArrayList<>();
        final List<FactChange> facts = new ArrayList<>();

        void announce(AlertChange change) {
            alerts.add(change);
            change.event().ifPresent(events::add);
        }
    }

    private void onFacts(Sample sample, OutputBuilder out) {
        for (Fact fact : sample.facts()) {
            recent.add(fact, sample.at());
            List<FactChange> changes = facts.changes(fact, sample.at());
            changes.forEach(observations::add);
            out.facts.addAll(changes);
        }
    }

    private void onFrame(Frame frame, OutputBuilder out) {
        record(frame, out.frames);
        freezes.add(frame, trend).ifPresent(out.events::add);
        guard.advance(frame, recent, controlState).ifPresent(command -> onEvent(command, out));
    }

    private void evaluate(DetectorContext context, OutputBuilder out) {
        BiConsumer<String, RuntimeException> failures = (what, error) -> failed(what, error, out.events);
        outages.advance(context.tick(), recent, context.rate()).forEach(outage -> onEvent(outage, out));
        errors.add(context.tick()).ifPresent(error -> onEvent(error, out));
        try {
            derivedMetrics.due(context).forEach(sample -> record(counters.toFrame(sample), out.frames));
            projections.due(context.now()).ifPresent(out.events::add);
        } catch (RuntimeException e) {
            failures.accept("A forecast", e);
        }
        evaluator
                .advance(context, cluster.evaluate(context, failures), failures)
                .forEach(out::announce);
    }

    /** Closes what is still open when no more ticks will come. */
    public EngineOutput interrupt() {
        OutputBuilder out = new OutputBuilder();
        cluster.flush().forEach(frame -> record(frame, out.frames));
        outages.cutShort().ifPresent(out.events::add);
        return finish(out);
    }

    private EngineOutput finish(OutputBuilder out) {
        EngineOutput output = new EngineOutput(out.frames, out.alerts, out.events, out.facts);
        evidence.add(output);
        return output;
    }

    /**
     * What a verdict on the run so far rests on.
     *
     * @param shortIntervals as in {@link Run.Setup}
     */
    public Evidence evidence(boolean shortIntervals) {
        return evidence.of(config.verdictSettings(), trend, model, shortIntervals);
    }

    /** The load that is done. */
    public Duration elapsed() {
        return progress.elapsed();
    }

    public LoadControlState controlState() {
        return controlState;
    }

    /** The present one, if the run has steps. */
    public Optional<LoadStep> step() {
        return trend.step();
    }

    /** What is asked for in the next second; null for flat out. */
    public @Nullable Double rate() {
        Double usual = controlState.rate();
        return usual != null && isScheduled()
                ? Double.valueOf(config.schedule().rateAt(elapsed().toSeconds(), usual))
                : usual;
    }

    private boolean isScheduled() {
        return config.schedule().setsRates() && !controlState.rateSetByOperator();
    }

    /** Empty unless the run ends after some number of them. */
    public OptionalLong transactionsLeft() {
        return progress.transactionsLeft();
    }

    /** The load still to be done; null while no time is set for its end. */
    public @Nullable Duration left() {
        return progress.left();
    }

    public Forecasts forecasts() {
        return Forecasts.of(trend, config.verdictSettings(), model);
    }

    public RunStatus status() {

        return RunStatus.of(progress, recent, evaluator.firing(), controlState.isPaused(), this::evidence);
    }

    private void onEvent(Event event, OutputBuilder out) {
        recent.add(event);
        observations.add(event);
        out.events.add(event);
        controlState = controlState.after(event);
        if (event.kind() == Event.Kind.RATE_CHANGED) {
            trend.changeRate(event);
            unbrokenSince = null;
        } else if (event.kind() == Event.Kind.STEP_BEGAN) {
            trend.begin(LoadStep.of(event));
            unbrokenSince = null;
        } else if (event.kind() == Event.Kind.PAUSED) {
            outages.cutShort().ifPresent(out.events::add);
        } else if (event.kind() == Event.Kind.RUN_STARTED || event.kind() == Event.Kind.RUN_RESUMED) {
            cluster.flush().forEach(frame -> onFrame(frame, out));
        }
        evaluator.onInput(event, recent, trend, config).forEach(out::announce);
    }

    private DetectorContext onTick(Tick tick, List<Frame> frames) {
        // A few missing seconds leave what is judged over a window as good as whole.
        long tolerated = Math.max(
                tick instanceof Tick.Counted ? 3L * tick.seconds() : 0,
                config.alerts().window().toSeconds() / 50);
        // Each start, and each restart, ramps up anew.
        if (unbrokenSince == null
                || ticksSeen++ < config.load().rampUp().toSeconds()
                || trend.step().filter(LoadStep::untimed).isPresent()
                || DetectorContext.lacksShares(recent)
                || tick.at().isAfter(nextTick.plusSeconds(tolerated))) {
            unbrokenSince = tick.at();
        }
        nextTick = tick.at().plusSeconds(tick.seconds());
        Double rate = rate();
        Frame load = progress.endsWith(tick)
                ? Frame.ofLast(
                        tick, recent.get(Metric.THROUGHPUT_TPS.of()).last().orElse(0))
                : Frame.of(tick);
        Frame frame = rate != null && isScheduled() ? load.with(Metric.RATE_SCHEDULED_TPS.of(), rate) : load;
        record(frame, frames);
        progress.addTick(frame);
        return new DetectorContext(
                tick,
                nextTick,
                unbrokenSince,
                progress.expectedLeft(),
                // For terminals a rate is only a ceiling, and throughput is judged as if there were none.
                config.load().terminals() == null || isScheduled() ? rate : null,
                recent,
                trend,
                model,
                config,
                evaluator);
    }

    /** A bug in one judgement must not end a week's run, nor pass unnoticed. */
    private void failed(String what, RuntimeException error, List<Event> events) {
        if (failures.add(what)) {
            String where = Arrays.stream(error.getStackTrace())
                    .filter(frame -> frame.getClassName().startsWith("io.pgsoak."))
                    .limit(3)
                    .map(frame -> frame.getFileName() + ":" + frame.getLineNumber())
                    .collect(Collectors.joining(", "));
            events.add(Event.of(
                    Event.Kind.UNAVAILABLE,
                    nextTick,
                    what + ", at times",
                    "This is a bug in pgsoak. Please report it: "
                            + error.getClass().getSimpleName() + " at " + where + "."));
        }
    }

    private void record(Frame frame, List<Frame> frames) {
        recent.add(frame);
        Frame kept = limit.apply(frame);
        trend.add(kept);
        observations.add(kept);
        frames.addAll(rollup.add(kept));
        frames.add(kept);
    }
}
