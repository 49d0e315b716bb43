package io.pgsoak.detect.service;

import static java.util.Objects.requireNonNullElse;

import io.pgsoak.model.Consistency;
import io.pgsoak.model.Words;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertChange;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.time.Instant;
import java.util.Optional;

/** The workload's data breaks its own rules. This alert comes from a check of the data, and never resolves. */
public final class DataInconsistent {
    private DataInconsistent() {}

    public static Optional<AlertChange> of(Consistency consistency, String schema, Instant at) {
        if (consistency.passed()) {
            return Optional.empty();
        }
        Consistency.Check first = consistency.failures().get(0);
        Diagnosis diagnosis = new Diagnosis(
                Severity.PROBLEM,
                Cause.UNKNOWN,
                "The data breaks " + Words.count(consistency.failures().size(), "condition") + ". The first is broken "
                        + Words.count(requireNonNullElse(first.violations(), 0L), "time") + ": " + first.rule(),
                "Keep the data, and run 'pgsoak verify' for examples. Unless someone else wrote to the tables, the server or its storage has lost or mixed up writes.");
        return Optional.of(
                AlertChange.between(null, Alert.fired(AlertName.DATA_INCONSISTENT, schema, diagnosis, at), at));
    }
}
