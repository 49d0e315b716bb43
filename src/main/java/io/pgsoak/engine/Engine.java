package io.pgsoak.engine;

import io.pgsoak.analysis.Stats;
import io.pgsoak.config.Config;
import io.pgsoak.detect.Detector;
import io.pgsoak.detect.Lifecycle;
import io.pgsoak.detect.Scene;
import io.pgsoak.history.Archive;
import io.pgsoak.history.Bucket;
import io.pgsoak.history.Counters;
import io.pgsoak.history.Frame;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Recent;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.Rollup;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.model.Metric;
import io.pgsoak.model.Reading;
import io.pgsoak.model.Sample;
import io.pgsoak.model.Tick;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertChange;
import io.pgsoak.model.alert.Diagnosis;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumSet;
import java.util.List;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Turns a run's inputs into history and alerts. Each tick moves its time on, and is the moment at which it judges. */
public final class Engine {
    private static final String ANALYSIS = "analysis";
    private static final int STATUS_SECONDS = 5;

    private final Config config;
    private final Counters counters = new Counters();
    private final Rollup rollup = new Rollup();
    private final Recent recent;
    private final List<Lifecycle> lifecycles;
    private final Deque<Frame> lastTicks = new ArrayDeque<>();
    private long seconds;
    private long errors;
    private @Nullable Instant unbrokenSince;
    private Instant nextTick = Instant.EPOCH;

    /** Begins with no history. */
    Engine(Config config) {
        this(config, List.<Alert>of());
    }

    /** Goes on from whatever the archive holds, which for a new run is nothing. */
    public Engine(Config config, Archive past) {
        this(config, past.alerts());
        past.scan(Resolution.HOUR, EnumSet.allOf(Metric.class), frame -> {
            rollup.add(frame);
            count(frame);
        });
    }

    private Engine(Config config, List<Alert> alerts) {
        this.config = config;
        recent = new Recent(config.alerts()
                .window()
                .multipliedBy(3)
                .plus(config.sampling().interval().multipliedBy(6))
                .plusMinutes(5));

        lifecycles = Detector.all().stream()
                .map(detector -> new Lifecycle(detector, config.alerts().window(), alerts))
                .toList();
    }

    /** Has the last word on the run, for the detectors that look at all of it. */
    public Output conclude() {
        return advance(List.of());
    }

    public Output advance(List<? extends Input> inputs) {
        List<Frame> frames = new ArrayList<>();
        List<AlertChange> alerts = new ArrayList<>();
        List<Event> events = new ArrayList<>();
        for (Input input : inputs) {
            if (input instanceof Event event) {
                events.add(event);
            } else if (input instanceof Sample sample) {
                record(counters.toFrame(sample), frames);
            } else if (input instanceof Tick tick) {
                Scene scene = onTick(tick, frames);
                lifecycles.forEach(lifecycle -> alerts.addAll(judge(lifecycle, scene, events)));
            }
        }
        return new Output(frames, alerts, events);
    }

    /** The load still to be done; null for a run without an end. */
    public @Nullable Duration left() {
        Duration planned = config.load().duration();
        return planned == null ? null : Duration.ofSeconds(Math.max(0, planned.toSeconds() - seconds));
    }

    public Status status() {
        FrameSum last = new FrameSum();
        lastTicks.forEach(last::add);
        return new Status(
                Duration.ofSeconds(seconds),
                left(),
                last.get(Metric.THROUGHPUT_TPS.of()).map(Bucket::mean).orElse(0.0),
                last.latency(Metric.TRANSACTION_LATENCY_SECONDS),
                recent.get(Metric.DATABASE_SIZE_BYTES.of()).last(),
                bloat(),
                errors,
                lifecycles.stream()
                        .flatMap(lifecycle -> lifecycle.firing().stream())
                        .toList());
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

    private Scene onTick(Tick tick, List<Frame> frames) {
        if (unbrokenSince == null || !tick.at().equals(nextTick)) {
            unbrokenSince = tick.at();
        }
        nextTick = tick.at().plusSeconds(tick.seconds());
        Scene scene = new Scene(nextTick, unbrokenSince, recent, config);
        Frame frame = Frame.of(tick);
        record(frame, frames);
        count(frame);
        lastTicks.addLast(frame);
        if (lastTicks.size() > STATUS_SECONDS) {
            lastTicks.removeFirst();
        }
        if (seconds % STATUS_SECONDS == 0) {
            Reading variation = new Reading(
                    Metric.THROUGHPUT_VARIATION_RATIO.of(),
                    Stats.variation(scene.throughput(config.alerts().window())));
            record(counters.toFrame(new Sample(ANALYSIS, tick.at(), List.of(variation))), frames);
        }
        return scene;
    }

    private static List<AlertChange> judge(Lifecycle lifecycle, Scene scene, List<Event> events) {
        List<AlertChange> changed = lifecycle.advance(scene);
        for (AlertChange change : changed) {
            Alert alert = change.alert();
            if (!alert.isFiring()) {
                events.add(Event.of(
                        Event.Kind.ALERT_RESOLVED,
                        scene.now(),
                        alert.name().label(),
                        "Resolved: " + alert.title() + ", after "
                                + Words.duration(Duration.between(alert.firedAt(), scene.now())) + "."));
            } else if (alert.firedAt().equals(scene.now())) {
                Diagnosis diagnosis = alert.diagnosis();
                events.add(Event.of(
                        Event.Kind.ALERT_FIRED,
                        scene.now(),
                        alert.name().label(),
                        alert.title() + " (" + diagnosis.severity().label() + "): " + diagnosis.evidence()));
            }
        }
        return changed;
    }

    private void record(Frame frame, List<Frame> frames) {
        recent.add(frame);
        frames.addAll(rollup.add(frame));
        frames.add(frame);
    }

    private void count(Frame frame) {
        frame.values().forEach((key, bucket) -> {
            if (key.metric() == Metric.THROUGHPUT_TPS) {
                seconds += Math.round(bucket.weight());
            } else if (key.metric() == Metric.TRANSACTION_ERRORS) {
                errors += Math.round(bucket.sum());
            }
        });
    }
}
