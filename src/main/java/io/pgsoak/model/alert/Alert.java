package io.pgsoak.model.alert;

import io.pgsoak.model.Words;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** One firing of an alert. Its name, subject and firing time identify it; the diagnosis is the latest one. */
public record Alert(
        AlertName name,
        String subject,
        Diagnosis diagnosis,
        Instant firedAt,
        @Nullable Instant resolvedAt) {
    public boolean isFiring() {
        return resolvedAt == null;
    }

    public boolean isUnresolvedProblem() {
        return isFiring() && diagnosis.severity() == Severity.PROBLEM;
    }

    public Alert with(Diagnosis latest) {
        return new Alert(name, subject, latest, firedAt, resolvedAt);
    }

    public Alert resolved(Instant at) {
        return new Alert(name, subject, diagnosis, firedAt, at);
    }

    public String title() {
        return name.label() + " on " + Words.oneLine(subject);
    }
}
