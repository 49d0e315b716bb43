package io.pgsoak.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.Engine;
import io.pgsoak.diagnosis.projection.Forecasts;
import io.pgsoak.diagnosis.projection.Observations;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.history.FrameSum;
import io.pgsoak.model.Alert;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.ServerSettings;
import io.pgsoak.testing.Configs;
import io.pgsoak.testing.Simulation;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;

/** Plays a {@link RecordedRun} through the real engine. */
final class Playback {

    private final Engine engine;
    private final Queue<EngineInput> inputs;

    private final List<Event> events = new ArrayList<>();

    /** Takes the keys that it was run with. */
    Playback(String name, RecordedRun.Doctoring doctoring, String... keys) throws IOException {
        this(name, doctoring, false, keys);
    }

    /** Also takes whether the horizon was held by an idle session. */
    Playback(String name, RecordedRun.Doctoring doctoring, boolean idleHolder, String... keys) throws IOException {
        Config config = Configs.of(keys);
        engine = new Engine(config);

        try (InputStream file = Playback.class.getResourceAsStream(name + ".tsv.xz")) {
            inputs = new ArrayDeque<>(
                    new InferredFacts(new ServerSettings(config.target().settings()), idleHolder)
                            .restore(new RecordedRun(file, doctoring).inputs()));
        }
    }

    Playback until(Duration elapsed) {
        Instant end = Simulation.START.plus(elapsed);
        while (!inputs.isEmpty() && inputs.peek().at().isBefore(end)) {
            events.addAll(engine.advance(List.of(inputs.remove())).events());
        }
        assertThat(events).noneMatch(event -> event.kind() == Event.Kind.UNAVAILABLE);
        return this;
    }

    Playback toTheEnd() {
        return until(Duration.ofDays(1));
    }

    List<Alert> alerts() {
        return engine.evidence(false).alerts();
    }

    List<Event> events() {
        return events;
    }

    FrameSum totals() {
        return engine.evidence(false).totals();
    }

    Observations observations() {
        return engine.evidence(false).model().observations();
    }

    Forecasts forecasts() {
        return engine.forecasts();
    }

    Verdict verdict() {
        Evidence evidence = engine.evidence(false);
        evidence.trend().close();
        return Verdict.of(evidence);
    }
}
