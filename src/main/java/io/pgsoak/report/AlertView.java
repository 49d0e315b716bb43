package io.pgsoak.report;

import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An alert as users' programs see it. */
public record AlertView(
        AlertName name,
        String subject,
        Cause cause,
        Severity severity,
        Instant firedAt,
        @Nullable Instant resolvedAt,
        String evidence,
        String advice) {
    public static AlertView of(Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        return new AlertView(
                alert.name(),
                alert.subject(),
                diagnosis.cause(),
                diagnosis.severity(),
                alert.firedAt(),
                alert.resolvedAt(),
                diagnosis.evidence(),
                diagnosis.advice());
    }
}
