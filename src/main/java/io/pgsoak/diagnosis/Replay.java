package io.pgsoak.diagnosis;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.history.FrameSum;
import io.pgsoak.history.Resolution;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.Tick;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Judges the load that another tool recorded, with the detectors of a live run. */
public final class Replay {
    private final Config config;
    private final Engine engine;
    private final FrameSum totals = new FrameSum();
    private final Map<Alert.Id, Alert> alerts = new LinkedHashMap<>();

    /** The configuration's duration must be the recording's, since the default window follows from it. */
    public Replay(Config config) {
        this.config = config;
        engine = new Engine(config);
    }

    /** Takes the next interval. Time between two intervals is unknown, and is not judged. */
    public void add(Tick.Counted interval) {
        EngineOutput output = engine.advance(List.of(interval));
        // With no run to save, a detector's failure had better be loud than leave a result that looks clean.
        output.events().forEach(event -> checkState(event.kind() != Event.Kind.UNAVAILABLE, event.text()));
        output.frames().stream()
                .filter(frame -> frame.resolution() == Resolution.RAW)
                .forEach(totals::add);
        output.alerts().forEach(change -> alerts.put(change.alert().id(), change.alert()));
    }

    /** The checks of throughput, latency, errors, availability and duration, once the last interval has been added. */
    public List<Check> checks() {
        RunTrend trend = engine.trend();
        trend.close();
        return Verdict.ofLoad(new Evidence(
                config.verdictSettings(),
                totals,
                trend,
                finish(),
                List.of(),
                List.of(),
                false,
                new Run.Ending(Run.State.FINISHED, Instant.EPOCH, null, null)));
    }

    /** Every alert, oldest first. */
    public List<Alert> finish() {
        return List.copyOf(alerts.values());
    }
}
