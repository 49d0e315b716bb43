package io.pgsoak.store.rows;

import io.pgsoak.model.Labelled;
import io.pgsoak.model.alert.Alert;
import io.pgsoak.model.alert.AlertName;
import io.pgsoak.model.alert.Cause;
import io.pgsoak.model.alert.Diagnosis;
import io.pgsoak.model.alert.Severity;
import io.pgsoak.store.Message;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** Alerts as rows. The outbox has the same columns for them. */
public final class AlertRows {
    public static final String COLUMNS =
            "run_id, name, subject, fired_at, resolved_at, severity, cause, evidence, advice, root_name, root_subject, root_fired_at";
    public static final String KEY = "run_id = ? AND fired_at = ? AND name = ? AND subject = ?";

    /** How an alert stands in the store. */
    public record Standing(Message.Grade grade, boolean wasFinding) {}

    private AlertRows() {}

    public static void upsert(Handle handle, String runId, Alert alert) {
        Diagnosis diagnosis = alert.diagnosis();
        Alert.Id root = alert.root();
        handle.execute(
                "INSERT INTO alerts (" + COLUMNS + ", was_finding) " + """
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (run_id, fired_at, name, subject) DO UPDATE
                SET resolved_at = excluded.resolved_at, severity = excluded.severity, cause = excluded.cause,
                    evidence = excluded.evidence, advice = excluded.advice, root_name = excluded.root_name,
                    root_subject = excluded.root_subject, root_fired_at = excluded.root_fired_at,
                    was_finding = alerts.was_finding OR excluded.was_finding
                """,
                runId,
                alert.name().label(),
                alert.subject(),
                alert.firedAt().toEpochMilli(),
                Millis.millis(alert.resolvedAt()),
                diagnosis.severity().label(),
                diagnosis.cause().label(),
                diagnosis.evidence(),
                diagnosis.advice(),
                root == null ? null : root.name().label(),
                root == null ? null : root.subject(),
                root == null ? null : root.firedAt().toEpochMilli(),
                root == null);
    }

    public static Optional<Standing> standing(Handle handle, String runId, Alert alert) {
        return handle.select(
                        "SELECT severity, cause, was_finding FROM alerts WHERE " + KEY,
                        runId,
                        alert.firedAt().toEpochMilli(),
                        alert.name().label(),
                        alert.subject())
                .map((row, context) -> new Standing(grade(row, ""), row.getBoolean("was_finding")))
                .findOne();
    }

    public static Alert read(ResultSet row) throws SQLException {
        Message.Grade grade = grade(row, "");
        return new Alert(
                Labelled.parse(AlertName.class, row.getString("name")),
                row.getString("subject"),
                new Diagnosis(grade.severity(), grade.cause(), row.getString("evidence"), row.getString("advice")),
                Millis.required(row, "fired_at"),
                Millis.optional(row, "resolved_at"),
                row.getString("root_name") == null
                        ? null
                        : new Alert.Id(
                                Labelled.parse(AlertName.class, row.getString("root_name")),
                                row.getString("root_subject"),
                                Millis.required(row, "root_fired_at")));
    }

    public static Message.Grade grade(ResultSet row, String prefix) throws SQLException {
        return new Message.Grade(
                Labelled.parse(Severity.class, row.getString(prefix + "severity")),
                Labelled.parse(Cause.class, row.getString(prefix + "cause")));
    }
}
