package io.pgsoak.engine;

import io.pgsoak.analysis.ErrorLog;
import io.pgsoak.analysis.Freezes;
import io.pgsoak.analysis.Outages;
import io.pgsoak.analysis.forecast.Forecasts;
import io.pgsoak.config.Config;
import io.pgsoak.detect.Finding;
import io.pgsoak.detect.Panel;
import io.pgsoak.detect.Scene;
import io.pgsoak.detect.disk.DiskGuard;
import io.pgsoak.detect.service.CommitsLost;
import io.pgsoak.detect.service.DataInconsistent;
import io.pgsoak.detect.throughput.DriverLost;
import io.pgsoak.engine.cluster.Nodes;
import io.pgsoak.history.Archive;
import io.pgsoak.history.Counters;
import io.pgsoak.history.Course;
import io.pgsoak.history.Frame;
import io.pgsoak.history.Recent;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.Rollup;
import io.pgsoak.history.SeriesLimit;
import io.pgsoak.model.Event;
import io.pgsoak.model.FromNode;
import io.pgsoak.model.Input;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Node;
import io.pgsoak.model.Regime;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Step;
import io.pgsoak.model.Tick;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertChange;
import io.pgsoak.model.alert.AlertName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a run's inputs into history and alerts. Each tick moves its time on, and is the moment at which it judges. */
public final class Engine {
    private static final int STATUS_SECONDS = 5;

    private final Config config;
    private final Counters counters = new Counters();
    private final Rollup rollup = new Rollup();
    private final Recent recent;
    private final SeriesLimit limit;
    private final Course course;
    private final Panel panel;
    private final Nodes nodes;
    private final Freezes freezes;
    private final Derived derived;
    private final Outages outages;
    private final ErrorLog errors;
    private final DiskGuard guard;
    private final Headway headway;
    private final Deque<Frame> lastTicks = new ArrayDeque<>();
    private final Set<String> failures = new HashSet<>();
    private Regime regime;
    private long ticksSeen;
    private @Nullable Instant unbrokenSince;
    private Instant nextTick = Instant.EPOCH;

    /** Begins with no history. */
    public Engine(Config config) {
        this(config, new Course(config.alerts().window()), List.of());
    }

    /** Goes on from whatever the archive holds, which for a new run is nothing. */
    public Engine(Config config, Archive past) {
        this(config, Course.of(past, config.alerts().window()), past.alerts());
        past.scan(Resolution.HOUR, EnumSet.allOf(Metric.class), frame -> {
            rollup.add(frame);
            headway.count(frame);
        });
        regime = past.regime(config.load().rate());
        past.events(
                        Set.of(Event.Kind.COMMITS_LOST, Event.Kind.CONDITION_BROKEN),
                        Instant.EPOCH,
                        Archive.FOR_EVER,
                        Integer.MAX_VALUE)
                .forEach(recent::add);
        past.events(Outages.KINDS, Instant.EPOCH, Archive.FOR_EVER, Integer.MAX_VALUE)
                .forEach(outages::recall);
    }

    private Engine(Config config, Course course, List<Alert> alerts) {
        Duration window = config.alerts().window();
        this.config = config;
        this.course = course;
        Duration memory = memory(config);
        recent = new Recent(memory);
        limit = new SeriesLimit(recent);
        nodes = new Nodes(window, memory, alerts);
        panel = new Panel(window, alerts);
        freezes = new Freezes(window);
        derived = new Derived(config);
        outages = new Outages(window);
        errors = new ErrorLog(window);
        guard = new DiskGuard(config);
        headway = new Headway(config.load());
        regime = Regime.initial(config.load().rate());
    }

    /**
     * How long each series is kept in memory. Detectors look back over at most three spans, and a vacuum's may be three naps
     * of a minute.
     */
    public static Duration memory(Config config) {
        return config.alerts()
                .window()
                .multipliedBy(3)
                .plus(config.sampling().interval().multipliedBy(10))
                .plusMinutes(10);
    }

    public Output advance(List<? extends Input> inputs) {
        Harvest out = new Harvest();
        for (Input input : inputs) {
            if (input instanceof Event event) {
                onEvent(event, out);
            } else if (input instanceof Sample sample) {
                sample.facts().forEach(fact -> recent.add(fact, sample.at()));
                onFrame(counters.toFrame(sample), out);
            } else if (input instanceof FromNode from) {
                onNode(from, out);
            } else if (input instanceof Tick tick) {
                judge(onTick(tick, out.frames), out);
            }
        }
        return out.toOutput();
    }

    /** What one step has produced so far. */
    private static final class Harvest {
        final List<Frame> frames = new ArrayList<>();
        final List<AlertChange> alerts = new ArrayList<>();
        final List<Event> events = new ArrayList<>();

        void announce(AlertChange change) {
            alerts.add(change);
            change.event().ifPresent(events::add);
        }

        Output toOutput() {
            return new Output(frames, alerts, events);
        }
    }

    private void onFrame(Frame frame, Harvest out) {
        record(frame, out.frames);
        freezes.add(frame, course).ifPresent(out.events::add);
        guard.advance(frame, recent, regime).ifPresent(order -> {
            onEvent(order, out);
            DiskGuard.finding(order, recent, course)
                    .flatMap(finding -> panel.raise(AlertName.DISK_FILLING, finding, order.at()))
                    .ifPresent(out::announce);
        });
    }

    private void onNode(FromNode from, Harvest out) {
        if (nodes.isEmpty()) {
            panel.leaveServersToNodes();
        }
        if (from.input() instanceof Event event) {
            nodes.take(from.node(), event).ifPresent(shown -> onEvent(shown, out));
        } else if (from.input() instanceof Sample sample) {
            if (from.node().role() == Node.Role.COORDINATOR) {
                sample.facts().forEach(fact -> recent.add(fact, sample.at()));
            }
            nodes.take(from.node(), sample).forEach(frame -> onFrame(frame, out));
        }
    }

    private void judge(Scene scene, Harvest out) {
        BiConsumer<String, RuntimeException> failures = (what, error) -> failed(what, error, out.events);
        outages.advance(scene.tick(), recent, scene.rate()).forEach(outage -> onEvent(outage, out));
        errors.add(scene.tick()).ifPresent(error -> onEvent(error, out));
        try {
            derived.due(scene).forEach(sample -> record(counters.toFrame(sample), out.frames));
        } catch (RuntimeException e) {
            failures.accept("A forecast", e);
        }
        panel.advance(scene, nodes.judge(scene, failures), failures).forEach(out::announce);
    }

    /** Closes what is still open when no more ticks will come, and raises the damage that was found during a pause. */
    public Output interrupt(Instant at) {
        String schema = config.target().schema();
        Harvest out = new Harvest();
        nodes.flush().forEach(frame -> record(frame, out.frames));
        outages.cutShort().ifPresent(out.events::add);
        BiConsumer<AlertName, List<Finding>> raise = (name, findings) -> findings.stream()
                .filter(unused -> !panel.isFiring(name) && !config.alerts().isSilenced(name, schema))
                .forEach(finding -> panel.raise(name, finding, at).ifPresent(out::announce));
        raise.accept(AlertName.COMMITS_LOST, CommitsLost.in(recent, schema));
        raise.accept(AlertName.DATA_INCONSISTENT, DataInconsistent.in(recent, schema));
        return out.toOutput();
    }

    /** Fires an alert for a fault that was found after the load. */
    public Output raise(AlertName name, Finding finding, Instant at) {
        return panel.raise(name, finding, at).map(Output::of).orElseGet(() -> advance(List.of()));
    }

    /** The load that is done. */
    public Duration elapsed() {
        return headway.elapsed();
    }

    public Regime regime() {
        return regime;
    }

    /** The present one, if the run has steps. */
    public Optional<Step> step() {
        return course.step();
    }

    /** What is asked for in the next second; null for flat out. */
    public @Nullable Double rate() {
        Double usual = regime.rate();
        return usual != null && isScheduled()
                ? Double.valueOf(config.schedule().rateAt(elapsed().toSeconds(), usual))
                : usual;
    }

    private boolean isScheduled() {
        return config.schedule().setsRates() && !regime.rateOrdered();
    }

    /** Empty unless the run ends after some number of them. */
    public OptionalLong transactionsLeft() {
        return headway.transactionsLeft();
    }

    /** The load still to be done; null while no time is set for its end. */
    public @Nullable Duration left() {
        return headway.left();
    }

    /** The whole run so far, for a verdict on what is not stored. */
    Course course() {
        return course;
    }

    public Forecasts forecasts() {
        return Forecasts.of(course, config.terms(), panel.firing());
    }

    public Status status() {

        return new Status(
                headway.elapsed(),
                headway.expectedLeft(),
                List.copyOf(lastTicks),
                recent.get(Metric.DATABASE_SIZE_BYTES.of()).last(),
                bloat(),
                headway.errors(),
                panel.firing(),
                regime.isPaused());
    }

    /** Shown beside the size of the database, it would mislead unless most of that has been measured. */
    private OptionalDouble bloat() {
        OptionalDouble bloat = recent.get(Metric.BLOAT_BYTES.of()).last();
        double measured =
                bloat.orElse(0) + recent.get(Metric.LIVE_BYTES.of()).last().orElse(0);
        return measured > recent.get(Metric.DATABASE_SIZE_BYTES.of()).last().orElse(0) / 2
                ? bloat
                : OptionalDouble.empty();
    }

    private void onEvent(Event event, Harvest out) {
        recent.add(event);
        out.events.add(event);
        regime = regime.after(event);
        if (event.kind() == Event.Kind.RATE_CHANGED) {
            course.changeRate(event);
            unbrokenSince = null;
        } else if (event.kind() == Event.Kind.STEP_BEGAN) {
            course.begin(Step.of(event));
            unbrokenSince = null;
        } else if (event.kind() == Event.Kind.PAUSED) {
            outages.cutShort().ifPresent(out.events::add);
        } else if (event.kind() == Event.Kind.RUN_STARTED || event.kind() == Event.Kind.RUN_RESUMED) {
            nodes.flush().forEach(frame -> onFrame(frame, out));
        } else if (event.kind() == Event.Kind.DRIVER_LOST
                && !config.alerts().isSilenced(AlertName.DRIVER_LOST, event.subject())) {
            panel.raise(AlertName.DRIVER_LOST, DriverLost.of(event), event.at()).ifPresent(out::announce);
        }
    }

    private Scene onTick(Tick tick, List<Frame> frames) {
        // A few missing seconds leave what is judged over a window as good as whole.
        long tolerated = Math.max(
                tick instanceof Tick.Counted ? 3L * tick.seconds() : 0,
                config.alerts().window().toSeconds() / 50);
        // Each start, and each restart, ramps up anew.
        if (unbrokenSince == null
                || ticksSeen++ < config.load().rampUp().toSeconds()
                || course.step().filter(Step::chore).isPresent()
                || Scene.lacksShares(recent)
                || tick.at().isAfter(nextTick.plusSeconds(tolerated))) {
            unbrokenSince = tick.at();
        }
        nextTick = tick.at().plusSeconds(tick.seconds());
        Double rate = rate();
        Frame load = headway.endsWith(tick)
                ? Frame.ofLast(
                        tick, recent.get(Metric.THROUGHPUT_TPS.of()).last().orElse(0))
                : Frame.of(tick);
        Frame frame = rate != null && isScheduled() ? load.with(Metric.RATE_SCHEDULED_TPS.of(), rate) : load;
        record(frame, frames);
        headway.count(frame);
        lastTicks.addLast(frame);
        if (lastTicks.size() > STATUS_SECONDS) {
            lastTicks.removeFirst();
        }
        return new Scene(
                tick,
                nextTick,
                unbrokenSince,
                headway.expectedLeft(),
                // For terminals a rate is only a ceiling, and throughput is judged as if there were none.
                config.load().terminals() == null || isScheduled() ? rate : null,
                recent,
                course,
                config,
                panel);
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
        course.add(kept);
        frames.addAll(rollup.add(kept));
        frames.add(kept);
    }
}
