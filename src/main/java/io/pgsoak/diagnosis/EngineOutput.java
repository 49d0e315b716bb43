package io.pgsoak.diagnosis;

import io.pgsoak.history.Frame;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Event;
import java.util.List;

/** What a step of the engine wants stored and announced. */
public record EngineOutput(List<Frame> frames, List<AlertChange> alerts, List<Event> events) {
    public EngineOutput {
        frames = List.copyOf(frames);
        alerts = List.copyOf(alerts);
        events = List.copyOf(events);
    }

    static EngineOutput of(AlertChange change) {
        return new EngineOutput(
                List.of(), List.of(change), change.event().stream().toList());
    }

    public static EngineOutput of(Event event) {
        return new EngineOutput(List.of(), List.of(), List.of(event));
    }
}
