package io.pgsoak.diagnosis.service;

import io.pgsoak.diagnosis.detect.Detector;
import io.pgsoak.diagnosis.detect.DetectorContext;
import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** A fault that events of one kind prove. It cannot be undone, so its alert fires at once and never resolves. */
abstract class PermanentFault extends Detector {
    private final Event.Kind proof;

    PermanentFault(AlertName name, Event.Kind proof) {
        super(name, window -> Timing.prompt(Duration.ZERO));
        this.proof = proof;
    }

    /** Takes at least one such event, oldest first. */
    abstract Finding finding(List<Event> events, String schema);

    @Override
    public List<Finding> evaluate(DetectorContext context) {
        return find(context.recent(), context.config().target().schema()).stream()
                .toList();
    }

    @Override
    public Optional<Finding> onInput(EngineInput input, RecentHistory recent, RunTrend trend, String schema) {
        return input instanceof Event event && event.kind() == proof ? find(recent, schema) : Optional.empty();
    }

    private Optional<Finding> find(RecentHistory recent, String schema) {
        List<Event> events = recent.events(proof, Instant.EPOCH);
        return events.isEmpty() ? Optional.empty() : Optional.of(finding(events, schema));
    }
}
