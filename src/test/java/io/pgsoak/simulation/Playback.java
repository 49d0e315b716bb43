package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.analysis.forecast.Forecasts;
import io.pgsoak.config.Config;
import io.pgsoak.detect.verdict.Evidence;
import io.pgsoak.detect.verdict.Verdict;
import io.pgsoak.engine.Engine;
import io.pgsoak.engine.Output;
import io.pgsoak.history.Course;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.model.Event;
import io.pgsoak.model.Input;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.fact.Settings;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** Plays a {@link RecordedRun} through the real engine. */
final class Playback {
    private final Config config;
    private final Engine engine;
    private final Queue<Input> inputs;
    private final FrameSum totals = new FrameSum();
    private final Course course;
    private final Map<Alert.Id, Alert> alerts = new LinkedHashMap<>();
    private final List<Event> events = new ArrayList<>();

    /** Takes the keys that it was run with. */
    Playback(String name, RecordedRun.Doctoring doctoring, String... keys) throws IOException {
        this(name, doctoring, false, keys);
    }

    /** Also takes whether the horizon was held by an idle session. */
    Playback(String name, RecordedRun.Doctoring doctoring, boolean idleHolder, String... keys) throws IOException {
        config = Configs.of(keys);
        engine = new Engine(config);
        course = new Course(config.alerts().window());
        try (InputStream file = Playback.class.getResourceAsStream(name + ".tsv.xz")) {
            inputs = new ArrayDeque<>(
                    new InferredFacts(new Settings(config.target().settings()), idleHolder)
                            .restore(new RecordedRun(file, doctoring).inputs()));
        }
    }

    Playback until(Duration elapsed) {
        Instant end = Simulation.START.plus(elapsed);
        while (!inputs.isEmpty() && inputs.peek().at().isBefore(end)) {
            Output output = engine.advance(List.of(inputs.remove()));
            output.frames().stream()
                    .filter(frame -> frame.resolution() == Resolution.RAW)
                    .forEach(frame -> {
                        totals.add(frame);
                        course.add(frame);
                    });
            output.alerts().forEach(change -> alerts.put(change.alert().id(), change.alert()));
            events.addAll(output.events());
        }
        assertThat(events).noneMatch(event -> event.kind() == Event.Kind.UNAVAILABLE);
        return this;
    }

    Playback toTheEnd() {
        return until(Duration.ofDays(1));
    }

    List<Alert> alerts() {
        return List.copyOf(alerts.values());
    }

    List<Event> events() {
        return events;
    }

    FrameSum totals() {
        return totals;
    }

    Forecasts forecasts() {
        return engine.forecasts();
    }

    Verdict verdict() {
        course.close();
        return Verdict.of(new Evidence(config.terms(), totals, course, alerts(), List.of(), events, false, null));
    }
}
