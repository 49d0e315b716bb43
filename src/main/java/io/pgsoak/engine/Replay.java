package io.pgsoak.engine;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.config.Config;
import io.pgsoak.model.Event;
import io.pgsoak.model.Tick;
import io.pgsoak.model.alert.Alert;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Judges throughput that another tool recorded, with the detectors of a live run. */
public final class Replay {
    private final Engine engine;
    private final Map<Alert.Id, Alert> alerts = new LinkedHashMap<>();

    /** The configuration's duration must be the recording's, since the default window follows from it. */
    public Replay(Config config) {
        engine = new Engine(config);
    }

    /** Takes the next interval. Time between two intervals is unknown, and is not judged. */
    public void add(Tick.Counted interval) {
        Output output = engine.advance(List.of(interval));
        // With no run to save, a detector's failure had better be loud than leave a result that looks clean.
        output.events().forEach(event -> checkState(event.kind() != Event.Kind.UNAVAILABLE, event.text()));
        output.alerts().forEach(change -> alerts.put(change.alert().id(), change.alert()));
    }

    /** Every alert, oldest first. */
    public List<Alert> finish() {
        return List.copyOf(alerts.values());
    }
}
