package io.pgsoak.run.notify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.pgsoak.model.AlertChange;
import io.pgsoak.model.Texts;
import io.pgsoak.report.AlertView;
import io.pgsoak.store.OutboxMessage;
import java.time.Instant;

/** The alert as the summary has it, with the run, the change, and an id by which to drop repeats. */
record WebhookFormat(ObjectMapper json) implements PayloadFormat {
    private static final int ID_DIGITS = 32;

    @Override
    public JsonNode of(OutboxMessage message, Instant now) {
        AlertChange change = message.change();
        ObjectNode body = json.createObjectNode()
                .put("id", "")
                .put("run", message.runId())
                .put("target", message.target())
                .put("change", change.kind().label())
                .put("at", change.at().toString());
        body.setAll(json.<ObjectNode>valueToTree(AlertView.of(change.alert())));
        return body.put("id", Texts.sha256(body.toString()).substring(0, ID_DIGITS));
    }
}
