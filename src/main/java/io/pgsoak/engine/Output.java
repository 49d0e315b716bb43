package io.pgsoak.engine;

import io.pgsoak.history.Frame;
import io.pgsoak.model.Event;
import io.pgsoak.model.alert.AlertChange;
import java.util.List;

/** What a step of the engine wants stored and announced. */
public record Output(List<Frame> frames, List<AlertChange> alerts, List<Event> events) {
    public Output {
        frames = List.copyOf(frames);
        alerts = List.copyOf(alerts);
        events = List.copyOf(events);
    }

    public static Output of(AlertChange change) {
        return new Output(List.of(), List.of(change), change.event().stream().toList());
    }

    public static Output of(Event event) {
        return new Output(List.of(), List.of(), List.of(event));
    }
}
