package io.pgsoak.run.notify;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.Alert;
import io.pgsoak.model.AlertChange;
import io.pgsoak.store.Outbox;
import io.pgsoak.store.OutboxMessage;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Alertmanager's API v2. It knows an alert by its labels, and takes it for resolved once {@code endsAt} has passed, so
 * a firing alert gets an end that is moved on for as long as it fires.
 */
final class AlertmanagerFormat implements PayloadFormat {
    /** Long enough for three reminders in a row to be lost. */
    private static final Duration LIFE = Duration.ofMinutes(4);

    @Override
    public String path() {
        return "/api/v2/alerts";
    }

    @Override
    public JsonNode of(OutboxMessage message, Instant now) {
        AlertChange change = message.change();
        Alert alert = change.alert();
        OutboxMessage.Grade grade = OutboxMessage.Grade.of(alert);
        OutboxMessage.Grade before = message.before();
        ArrayNode alerts = JsonNodeFactory.instance.arrayNode();
        if (before != null && !before.equals(grade)) {
            alerts.add(alert(message.runId(), message.target(), alert, before, change.at()));
        }
        return alerts.add(alert(
                message.runId(),
                message.target(),
                alert,
                grade,
                requireNonNullElse(alert.resolvedAt(), now.plus(LIFE))));
    }

    @Override
    public Optional<JsonNode> reminder(Supplier<Optional<Outbox.Firing>> firing, Instant now) {
        return firing.get().filter(run -> !run.alerts().isEmpty()).map(run -> {
            ArrayNode alerts = JsonNodeFactory.instance.arrayNode();
            run.alerts()
                    .forEach(alert -> alerts.add(
                            alert(run.runId(), run.target(), alert, OutboxMessage.Grade.of(alert), now.plus(LIFE))));
            return alerts;
        });
    }

    private static ObjectNode alert(String runId, String target, Alert alert, OutboxMessage.Grade grade, Instant end) {
        ObjectNode node = JsonNodeFactory.instance.objectNode();
        node.putObject("labels")
                .put("alertname", alert.name().label())
                .put("subject", alert.subject())
                .put("severity", grade.severity().label())
                .put("cause", grade.cause().label())
                .put("job", "pgsoak")
                .put("instance", target)
                .put("run", runId);
        ObjectNode annotations = node.putObject("annotations")
                .put("summary", alert.headline())
                .put("description", alert.diagnosis().evidence())
                .put("advice", alert.diagnosis().advice());
        // No label, since an alert can gain or lose its root and still be the same one.
        Alert.Id root = alert.root();
        if (root != null) {
            annotations.put("root", root.name().label()).put("root_subject", root.subject());
        }
        // It refuses an alert that ends before it starts, as one would after the clock was set back.
        return node.put("startsAt", (end.isBefore(alert.firedAt()) ? end : alert.firedAt()).toString())
                .put("endsAt", end.toString());
    }
}
