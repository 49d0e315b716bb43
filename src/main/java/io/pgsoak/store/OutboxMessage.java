package io.pgsoak.store;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Severity;
import org.jspecify.annotations.Nullable;

/**
 * A change of an alert, as it waits in the outbox.
 *
 * @param number its place in the outbox
 * @param target the server that the run tests
 * @param before how the alert was graded until this change; null for a new one
 */
public record OutboxMessage(
        long number,
        String runId,
        String target,
        AlertChange change,
        @Nullable Grade before) {
    /** The part of a diagnosis whose change is news. */
    public record Grade(Severity severity, Cause cause) {
        public static Grade of(Alert alert) {
            return new Grade(alert.diagnosis().severity(), alert.diagnosis().cause());
        }
    }
}
