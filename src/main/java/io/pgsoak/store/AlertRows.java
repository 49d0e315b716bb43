package io.pgsoak.store;

import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertName;
import io.pgsoak.model.Cause;
import io.pgsoak.model.Diagnosis;
import io.pgsoak.model.Labelled;
import io.pgsoak.model.Severity;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Alerts as rows. The outbox has the same columns for them. */
final class AlertRows {
    static final String COLUMNS =
            "run_id, name, subject, fired_at, resolved_at, severity, cause, evidence, advice, root_name, root_subject, root_fired_at, began_at";
    static final String KEY = "run_id = ? AND fired_at = ? AND name = ? AND subject = ?";

    /** How an alert stands in the store. */
    record Standing(OutboxMessage.Grade grade, boolean wasFinding) {}

    private AlertRows() {}

    static void upsert(Handle handle, String runId, Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        Alert.Id root = alert.root();
        handle.execute(
                "INSERT INTO alerts (" + COLUMNS + ", was_finding) " + """
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (run_id, fired_at, name, subject) DO UPDATE
                SET resolved_at = excluded.resolved_at, severity = excluded.severity, cause = excluded.cause,
                    evidence = excluded.evidence, advice = excluded.advice, root_name = excluded.root_name,
                    root_subject = excluded.root_subject, root_fired_at = excluded.root_fired_at,
                    was_finding = alerts.was_finding OR excluded.was_finding
                """,
                runId,
                alert.name().label(),
                alert.subject(),
                alert.firedAt(),
                alert.resolvedAt(),
                diagnosis.severity().label(),
                diagnosis.cause().label(),
                diagnosis.evidence(),
                diagnosis.advice(),
                root == null ? null : root.name().label(),
                root == null ? null : root.subject(),
                root == null ? null : root.firedAt(),
                alert.beganAt(),
                root == null);
    }

    static Optional<Standing> standing(Handle handle, String runId, Alert alert) {
        return handle.select(
                        "SELECT severity, cause, was_finding FROM alerts WHERE " + KEY,
                        runId,
                        alert.firedAt(),
                        alert.name().label(),
                        alert.subject())
                .map((row, context) -> new Standing(grade(row, ""), row.getBoolean("was_finding")))
                .findOne();
    }

    static Alert read(ResultSet row) throws SQLException {
        OutboxMessage.Grade grade = grade(row, "");
        return new Alert(
                Labelled.parse(AlertName.class, row.getString("name")),
                row.getString("subject"),
                new Diagnosis(grade.severity(), grade.cause(), row.getString("evidence"), row.getString("advice")),
                Millis.required(row, "began_at"),
                Millis.required(row, "fired_at"),
                Millis.optional(row, "resolved_at"),
                row.getString("root_name") == null
                        ? null
                        : new Alert.Id(
                                Labelled.parse(AlertName.class, row.getString("root_name")),
                                row.getString("root_subject"),
                                Millis.required(row, "root_fired_at")));
    }

    static OutboxMessage.Grade grade(ResultSet row, String prefix) throws SQLException {
        return new OutboxMessage.Grade(
                Labelled.parse(Severity.class, row.getString(prefix + "severity")),
                Labelled.parse(Cause.class, row.getString(prefix + "cause")));
    }
}
