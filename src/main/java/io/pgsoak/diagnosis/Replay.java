package io.pgsoak.diagnosis;

import static com.google.common.base.Preconditions.checkState;

import io.pgsoak.config.Config;
import io.pgsoak.diagnosis.verdict.Check;
import io.pgsoak.diagnosis.verdict.Evidence;
import io.pgsoak.diagnosis.verdict.Verdict;
import io.pgsoak.model.Alert;
import io.pgsoak.model.Event;
import io.pgsoak.model.Run;
import io.pgsoak.model.Tick;
import java.time.Instant;
import java.util.List;

/** Judges the load that another tool recorded, with the detectors of a live run. */
public final class Replay {

    private final Engine engine;

    /** The configuration's duration must be the recording's, since the default window follows from it. */
    public Replay(Config config) {

        engine = new Engine(config);
    }

    /** Takes the next interval. Time between two intervals is unknown, and is not judged. */
    public void add(Tick.Counted interval) {
        EngineOutput output = engine.advance(List.of(interval));
        // With no run to save, a detector's failure had better be loud than leave a result that looks clean.
        output.events().forEach(event -> checkState(event.kind() != Event.Kind.UNAVAILABLE, event.text()));
    }

    /** The checks of throughput, latency, errors, availability and duration, once the last interval has been added. */
    public List<Check> checks() {
        Evidence all = engine.evidence(false);
        all.trend().close();
        return Verdict.ofLoad(new Evidence(
                all.verdictSettings(),
                all.totals(),
                all.trend(),
                all.model(),
                all.alerts(),
                List.of(),
                List.of(),
                false,
                Run.Ending.finished(Instant.EPOCH, null)));
    }

    /** Every alert, oldest first. */
    public List<Alert> finish() {
        return engine.evidence(false).alerts();
    }
}
