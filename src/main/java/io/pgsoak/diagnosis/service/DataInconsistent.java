package io.pgsoak.diagnosis.service;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.diagnosis.detect.Finding;
import io.pgsoak.history.RecentHistory;
import io.pgsoak.history.RunTrend;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Consistency;
import io.pgsoak.model.DataChecked;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.EngineInput;
import io.pgsoak.model.Event;
import io.pgsoak.model.Format;
import io.pgsoak.model.Severity;
import java.util.List;
import java.util.Optional;

/** The workload's data breaks its own rules, in a slice or in the check at the end. The alert never resolves. */
public final class DataInconsistent extends PermanentFault {
    public DataInconsistent() {
        super(AlertName.DATA_INCONSISTENT, Event.Kind.CONDITION_BROKEN);
    }

    @Override
    Finding finding(List<Event> broken, String schema) {
        return new Finding(schema, diagnosis(broken.get(0).text()));
    }

    @Override
    public Optional<Finding> onInput(EngineInput input, RecentHistory recent, RunTrend trend, String schema) {
        return input instanceof DataChecked checked
                ? of(checked.consistency(), schema)
                : super.onInput(input, recent, trend, schema);
    }

    /** What the check of all the data comes to. */
    private static Optional<Finding> of(Consistency consistency, String schema) {
        if (consistency.passed()) {
            return Optional.empty();
        }
        Consistency.Check first = consistency.failures().get(0);
        return Optional.of(new Finding(
                schema,
                diagnosis("The data breaks "
                        + Format.count(consistency.failures().size(), "condition")
                        + ". The first is broken " + Format.count(requireNonNullElse(first.violations(), 0L), "time")
                        + ": " + first.rule())));
    }

    private static Diagnosis diagnosis(String evidence) {
        return new Diagnosis(
                Severity.PROBLEM,
                Cause.UNKNOWN,
                evidence,
                "Keep the data, and run 'pgsoak verify' for examples. Unless someone else wrote to the tables, the server or its storage has lost or mixed up writes.");
    }
}
