package io.pgsoak.diagnosis;

import io.pgsoak.history.Frame;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Event;
import io.pgsoak.model.FactChange;
import java.util.List;

/** What a step of the engine wants stored and announced. */
public record EngineOutput(List<Frame> frames, List<AlertChange> alerts, List<Event> events, List<FactChange> facts) {
    public EngineOutput {
        frames = List.copyOf(frames);
        alerts = List.copyOf(alerts);
        events = List.copyOf(events);
        facts = List.copyOf(facts);
    }

    public EngineOutput(List<Frame> frames, List<AlertChange> alerts, List<Event> events) {
        this(frames, alerts, events, List.of());
    }

    static EngineOutput of(AlertChange change) {
        return new EngineOutput(
                List.of(), List.of(change), change.event().stream().toList());
    }

    public static EngineOutput of(Event event) {
        return new EngineOutput(List.of(), List.of(), List.of(event));
    }
}
